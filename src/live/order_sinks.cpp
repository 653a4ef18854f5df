#include "live/order_sinks.h"

#include <algorithm>
#include <thread>

#include "base/units.h"

namespace thresher {
namespace {

constexpr size_t kPushSize = 1000;

}  // namespace

QueueSink::QueueSink(RedisUrl url, std::string queue)
    : redis_(std::move(url)), queue_(std::move(queue)) {
  redis_.connect();
}

void QueueSink::write(std::string_view lines) {
  while (!lines.empty()) {
    RedisWords words = {"LPUSH", queue_};
    size_t count = 0;
    for (; count < kPushSize && !lines.empty(); ++count) {
      words.push_back(lines.substr(0, lines.find('\n')));
      lines.remove_prefix(words.back().size() + 1);
    }
    try {
      redis_.call(words);
    } catch (const RedisUnavailable& fault) {
      throw RedisUnavailable("{}; the last {} may or may not have arrived", fault.what(),
                             format_count(count, "order"));
    }
    pushed_ += count;
  }
}

void PacedSink::write(std::string_view lines) {
  if (passed_ == 0) start_ = std::chrono::steady_clock::now();
  const auto burst = std::max<uint64_t>(static_cast<uint64_t>(rate_ / 100), 1);
  while (!lines.empty()) {
    std::this_thread::sleep_until(
        start_ + std::chrono::duration<double>(static_cast<double>(passed_) / rate_));
    size_t end = 0;
    for (uint64_t count = 0; count < burst && end < lines.size(); ++count, ++passed_) {
      end = lines.find('\n', end) + 1;
    }
    out_.write(lines.substr(0, end));
    lines.remove_prefix(end);
  }
}

}  // namespace thresher
