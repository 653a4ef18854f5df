#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "input/source.h"
#include "live/watch_options.h"
#include "pairs/pair_table.h"

namespace thresher {

// Counts whole orders in memory as they arrive, and calls `publish` at each tick that has something
// new, and at the end of the source or at `stop`. The source should skip errors. It is read on a
// thread of its own, which after a stop lasts until its read returns. Throws Error.
WatchCounts watch_stream(std::unique_ptr<Source> source, const WatchOptions& options,
                         const WatchLog& log, const std::function<void(const PairTable&)>& publish,
                         const std::stop_token& stop);

}  // namespace thresher
