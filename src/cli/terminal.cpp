#include "cli/terminal.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>
#include <utility>

#include "base/take_until.h"
#include "output/escape.h"

namespace thresher {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Bar {
  std::mutex mutex;
  bool shown = false;
  Clock::time_point start = Clock::now();
  Clock::time_point next_draw = start + 200ms;
};

Bar& bar() {
  static Bar instance;
  return instance;
}

// A message that cannot be shown must not fail the job.
void put(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void erase_bar() {
  if (std::exchange(bar().shown, false)) put("\r\x1b[K");
}

}  // namespace

void print_message(std::string_view text) {
  Bytes safe;
  while (!text.empty()) {
    put_display_text(safe, take_until(text, '\n'));
    safe.push_back('\n');
  }
  const std::scoped_lock lock(bar().mutex);
  erase_bar();
  put(view(safe));
}

void show_progress(std::string_view stage, double fraction) {
  const std::scoped_lock lock(bar().mutex);
  const Clock::time_point now = Clock::now();
  if (now < bar().next_draw) return;
  bar().next_draw = now + 100ms;
  bar().shown = true;
  constexpr size_t kWidth = 30;
  const std::string done(static_cast<size_t>(fraction * kWidth), '#');
  const std::string gauge =
      fraction > 0 ? fmt::format("[{:.<{}}] {:3.0f}%", done, kWidth, 100 * fraction) : "...";
  put(fmt::format("\r{:<10} {} {}s\x1b[K", stage, gauge, (now - bar().start) / 1s));
}

void end_progress() {
  const std::scoped_lock lock(bar().mutex);
  bar().next_draw = Clock::time_point::max();
  erase_bar();
}

}  // namespace thresher
