#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

#include "live/publication.h"
#include "live/redis_keys.h"
#include "pairs/basket_input.h"
#include "pairs/pair_options.h"

namespace thresher {

struct WatchOptions {
  RedisKeys keys;
  InputOptions input = order_input();
  BasketOptions baskets;
  PairOptions pairs;  // In Redis, `top` is the length of each item's list of partners.
  PairLayout layout = PairLayout::kStandard;
  std::chrono::milliseconds every{5000};
  std::chrono::milliseconds dedupe{0};  // How long an order's id is remembered.
  bool drain = false;
  bool replace = false;
};

// What one worker has done.
struct WatchCounts {
  uint64_t orders = 0;
  uint64_t duplicates = 0;
  uint64_t unreadable = 0;
  uint64_t ticks = 0;
  std::chrono::nanoseconds longest_tick{0};

  void add_tick(std::chrono::nanoseconds duration) {
    ++ticks;
    longest_tick = std::max(longest_tick, duration);
  }
};

// Takes a line for the operator, from any thread.
using WatchLog = std::function<void(std::string_view)>;

}  // namespace thresher
