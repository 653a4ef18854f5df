#pragma once

#include <span>
#include <string>

#include "engine/stage.h"
#include "index/live_segment.h"

namespace thresher {

// Writes one segment of the documents of `segments` that are not deleted: the very bytes that
// build_segment would make of them. Verifies each source first, so that damage is not passed on.
SegmentFile merge_segments(Runner& runner, std::span<const LiveSegment> segments, bool stores_text,
                           Sink& out, const std::string& scratch_folder);

}  // namespace thresher
