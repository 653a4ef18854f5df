#pragma once

#include <stop_token>

#include "live/redis_url.h"
#include "live/watch_options.h"

namespace thresher {

// Is one worker on the queue, until `stop` or, with options.drain, until all is counted and
// published. Ticks run on a thread of their own. It waits out a Redis that is unavailable: for
// ever, or with options.drain for a minute. Throws Error.
WatchCounts watch_queue(const RedisUrl& url, const WatchOptions& options, const WatchLog& log,
                        const std::stop_token& stop);

}  // namespace thresher
