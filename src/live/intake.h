// Takes orders from the queue, each exactly once.
//
// A claim moves a batch out of the queue and files it under a fresh token. The commit appends its
// baskets to the log and drops the batch, both only if it is still under that token. A later claim
// re-files a batch whose lease has run out, or that the same worker left behind. No token is used
// for a second claim or commit, so nothing needs to know what became of a command without a reply.
#pragma once

#include <cstdint>

#include "live/order_parser.h"
#include "live/redis_state.h"
#include "live/watch_options.h"

namespace thresher {

// Not thread-safe.
class Intake {
 public:
  enum class Outcome : uint8_t {
    kCounted,
    kOthersBusy,  // The queue is empty, but other workers hold batches.
    kDrained,
  };

  // The arguments outlive it.
  Intake(const RedisUrl& url, const WatchOptions& options, const WatchLog& log);

  // Claims and commits one batch. After RedisUnavailable, simply call it again.
  Outcome step(WatchCounts& counts);

 private:
  void open();
  void warn_of_settings();
  void commit(std::string_view token, std::string_view batch, WatchCounts& counts);

  const WatchOptions& options_;
  const WatchLog& log_;
  RedisState state_;
  bool is_open_ = false;
  bool has_warned_ = false;
  OrderParser parser_;
  BasketBuilder builder_;
};

}  // namespace thresher
