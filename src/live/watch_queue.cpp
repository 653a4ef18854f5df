#include "live/watch_queue.h"

#include <exception>
#include <optional>
#include <thread>

#include "base/hash_seed.h"
#include "live/intake.h"
#include "live/pause.h"
#include "live/publisher.h"

namespace thresher {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kIdlePause = 50ms;
// For the last tick after a stop. Nothing is lost if it runs out: the counts are in Redis.
constexpr auto kGrace = 2s;
// With --drain. An address that has never answered is more likely wrong than down.
constexpr auto kPatience = 60s;
constexpr auto kFirstPatience = 5s;

// Pauses that double, with some chance in them so that workers do not return all at once.
class BackOff {
 public:
  BackOff(const WatchLog& log, std::string_view activity) : log_(log), activity_(activity) {}

  std::chrono::milliseconds fail(const Error& fault) {
    if (last_fault_.empty()) since_ = Clock::now();
    if (std::exchange(last_fault_, fault.what()) != fault.what()) {
      log_(fmt::format("{}; {} will try again", fault.what(), activity_));
    }
    pause_ = std::clamp<std::chrono::milliseconds>(2 * pause_, 50ms, 2s);
    return pause_ * static_cast<int>(50 + (random_bits() % 51)) / 100;
  }

  void succeed() {
    if (last_fault_.empty()) return;
    log_(fmt::format("Redis is back, and {} goes on", activity_));
    last_fault_.clear();
    pause_ = 0ms;
  }

  Clock::duration outage() const { return last_fault_.empty() ? 0s : Clock::now() - since_; }

 private:
  const WatchLog& log_;
  std::string_view activity_;
  std::string last_fault_;
  Clock::time_point since_;
  std::chrono::milliseconds pause_{0};
};

class Worker {
 public:
  Worker(const RedisUrl& url, const WatchOptions& options, const WatchLog& log,
         std::stop_token stop)
      : options_(options),
        log_(log),
        stop_(std::move(stop)),
        intake_(url, options, log),
        publisher_(url, options) {}

  WatchCounts run() {
    // If the last tick fails, Redis may have restarted and undone commits, so intake starts again.
    for (BackOff back_off(log_, "the last tick");;) {
      count_and_tick();
      try {
        if (has_connected_) publish_last();
        return counts_;
      } catch (const RedisUnavailable& fault) {
        if (stop_.stop_requested()) return counts_;
        if (back_off.outage() > kPatience) throw;
        pause(stop_, back_off.fail(fault));
      }
    }
  }

 private:
  // The two threads write different members of the counts.
  void count_and_tick() {
    std::stop_source ending;
    const std::stop_callback forward(stop_, [&] { ending.request_stop(); });
    std::exception_ptr tick_fault;
    std::jthread ticker([&](const std::stop_token& stop) {
      try {
        tick_until(stop);
      } catch (...) {
        tick_fault = std::current_exception();
        ending.request_stop();
      }
    });
    count_until(ending.get_token());
    ticker.request_stop();
    ticker.join();
    if (tick_fault) std::rethrow_exception(tick_fault);
  }

  void count_until(const std::stop_token& stop) {
    for (BackOff back_off(log_, "intake"); !stop.stop_requested();) {
      try {
        const Intake::Outcome outcome = intake_.step(counts_);
        has_connected_ = true;
        back_off.succeed();
        if (outcome == Intake::Outcome::kDrained && options_.drain) return;
        if (outcome != Intake::Outcome::kCounted) pause(stop, kIdlePause);
      } catch (const RedisUnavailable& fault) {
        const bool is_late = back_off.outage() > (has_connected_ ? kPatience : kFirstPatience);
        if (options_.drain && is_late) throw;
        pause(stop, back_off.fail(fault));
      }
    }
  }

  void tick_until(const std::stop_token& stop) {
    BackOff back_off(log_, "publishing");
    const auto abandon = [&] { return stop.stop_requested(); };
    for (std::chrono::milliseconds wait = options_.every; pause(stop, wait);) {
      try {
        wait = publisher_.tick(false, abandon, counts_).wait;
        back_off.succeed();
      } catch (const RedisUnavailable& fault) {
        wait = back_off.fail(fault);
      }
    }
  }

  void publish_last() {
    std::optional<Clock::time_point> deadline;
    const auto abandon = [&] {
      if (!deadline && stop_.stop_requested()) deadline = Clock::now() + kGrace;
      return deadline && Clock::now() > *deadline;
    };
    while (!abandon()) {
      const Publisher::Outcome outcome = publisher_.tick(true, abandon, counts_);
      if (outcome.is_current) return;
      std::this_thread::sleep_for(outcome.wait);
    }
  }

  const WatchOptions& options_;
  const WatchLog& log_;
  std::stop_token stop_;
  Intake intake_;
  Publisher publisher_;
  WatchCounts counts_;
  bool has_connected_ = false;
};

}  // namespace

WatchCounts watch_queue(const RedisUrl& url, const WatchOptions& options, const WatchLog& log,
                        const std::stop_token& stop) {
  return Worker(url, options, log, stop).run();
}

}  // namespace thresher
