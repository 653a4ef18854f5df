#pragma once

#include <string_view>

#include "index/live_segment.h"
#include "search/query.h"
#include "text/inverter.h"

namespace thresher {

bool matches_prefix(const Query& prefix, std::string_view term);

// A prefix stands for one term, which occurs wherever any of its terms does. These are that term's
// postings, without deleted documents.
Buffer<Posting> prefix_postings(const LiveSegment& live, const Query& prefix);

}  // namespace thresher
