#pragma once

#include <chrono>

#include "base/error.h"

namespace thresher {

class SearchTooLong : public Error {
 public:
  SearchTooLong() : Error("the search took too long; ask for less, or for rarer words") {}
};

// When to give a search up. The default is never, which costs nothing to check.
class SearchDeadline {
 public:
  using Clock = std::chrono::steady_clock;

  SearchDeadline() = default;
  SearchDeadline(Clock::time_point time) : time_(time) {}

  // Throws SearchTooLong once it has passed.
  void check() const {
    if (time_ != Clock::time_point::max() && Clock::now() > time_) throw SearchTooLong();
  }

 private:
  Clock::time_point time_ = Clock::time_point::max();
};

}  // namespace thresher
