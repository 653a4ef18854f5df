#pragma once

#include <cstdint>
#include <string>

#include "live/redis_state.h"
#include "live/tally.h"

namespace thresher {

// A copy of the counts that `watch` keeps in Redis. It only reads, and never holds up a worker.
// Not thread-safe.
class LiveCounts {
 public:
  LiveCounts(RedisUrl url, const RedisKeys& keys);

  // Brings the copy up to all the orders counted at one moment, fetching only what is new if it
  // can. Says whether that may have changed it. Throws Error. After RedisUnavailable it may be
  // called again, and must be before the tally is used.
  bool refresh();
  Tally& tally() { return tally_; }

  // The number of log entries that the copy holds, counting those folded into the totals.
  uint64_t position() const { return position_; }
  // Whether the log has grown enough to be worth folding into the totals, and by how many bytes.
  bool is_log_long() const;
  uint64_t log_bytes() const { return head_.log_bytes; }

 private:
  struct Head {
    std::string epoch;
    uint64_t folded;
    uint64_t logged;
    uint64_t log_bytes;
    uint64_t totals_bytes;
    uint64_t totals_chunks;
  };

  Head read_head();
  bool catch_up();
  template <class Take>
  bool read_list(std::string_view list, uint64_t begin, uint64_t end, Take take);

  RedisKeys keys_;
  RedisState state_;
  Head head_{};
  Tally tally_;
  uint64_t position_ = 0;
  uint64_t connection_ = 0;  // That the copy was read over. Zero if it is not whole.
  bool changed_ = false;
};

}  // namespace thresher
