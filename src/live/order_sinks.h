// Sinks for lines of orders. Each write holds whole lines.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "base/sink.h"
#include "live/redis.h"

namespace thresher {

// Pushes each line onto the left of a list; `watch` takes from the right. A push whose reply is
// lost is not repeated, since that could count its orders twice: the Error says how far it got.
class QueueSink final : public Sink {
 public:
  QueueSink(RedisUrl url, std::string queue);
  void write(std::string_view lines) override;
  uint64_t pushed() const { return pushed_; }

 private:
  Redis redis_;
  std::string queue_;
  uint64_t pushed_ = 0;
};

// Passes lines on at a steady rate.
class PacedSink final : public Sink {
 public:
  PacedSink(Sink& out, double lines_a_second) : out_(out), rate_(lines_a_second) {}
  void write(std::string_view lines) override;

 private:
  Sink& out_;
  double rate_;
  std::chrono::steady_clock::time_point start_;
  uint64_t passed_ = 0;
};

}  // namespace thresher
