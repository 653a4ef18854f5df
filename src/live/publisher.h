// The tick. One worker at a time holds the lock, fills drafts in short scripts, and swaps them all
// in with one. Each script checks the lock, so a worker that stalled and lost it can do no harm.
// The same lock covers folding the log into the totals.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "base/string_list.h"
#include "live/live_counts.h"
#include "live/watch_options.h"

namespace thresher {

// Not thread-safe.
class Publisher {
 public:
  struct Outcome {
    bool is_current;                 // What is published holds all orders counted before the call.
    std::chrono::milliseconds wait;  // Until it is worth calling again.
  };

  // `options` outlives it.
  Publisher(const RedisUrl& url, const WatchOptions& options);

  // Publishes if there is something new and no other worker is at it, and unless `at_once`, only if
  // a tick is due. Gives up, leaving the last publication, as soon as `abandon` says so. After
  // RedisUnavailable, simply call it again.
  Outcome tick(bool at_once, const std::function<bool()>& abandon, WatchCounts& counts);

 private:
  struct Abandoned {};

  void publish();
  void fold();
  void write_draft(size_t hash, StringList& fields);
  void run_locked(std::string_view script, RedisWords arguments,
                  std::span<const std::string> keys = {});

  const WatchOptions& options_;
  RedisState state_;
  LiveCounts counts_;
  std::vector<std::string> keys_;  // The drafts, and then the published keys.
  bool has_published_ = false;     // With this worker's thresholds.
  std::string token_;
  const std::function<bool()>* abandon_ = nullptr;
};

}  // namespace thresher
