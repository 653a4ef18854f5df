#include "server/served_part.h"

#include <algorithm>

#include "live/pause.h"
#include "live/redis.h"

namespace thresher {

using namespace std::chrono_literals;

ServedPart::ServedPart(std::string_view name, EditionLoader load, ServerLog log)
    : name_(name), load_(std::move(load)), log_(std::move(log)) {
  try {
    this->load();
  } catch (const RedisUnavailable& problem) {
    note_problem(problem);
  }
  follower_ = std::jthread([this](const std::stop_token& stop) { follow(stop); });
}

ServedPart::State ServedPart::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

std::shared_ptr<const Edition> ServedPart::edition() const {
  const std::scoped_lock lock(mutex_);
  if (!state_.edition) {
    throw HttpError::passing(state_.problem);
  }
  return state_.edition;
}

void ServedPart::load() {
  std::shared_ptr<const Edition> edition = load_();
  const bool is_news =
      !state_.problem.empty() || (edition && (!state_.edition || !edition->is_live()));
  {
    const std::scoped_lock lock(mutex_);
    state_.problem.clear();
    if (edition) {
      ++state_.editions;
      std::swap(state_.edition, edition);  // The old one is freed outside the lock.
    }
  }
  if (is_news) log_(fmt::format("{}: {}", name_, state_.edition->summary()));
}

void ServedPart::note_problem(const std::exception& problem) {
  const bool is_lost = dynamic_cast<const EditionLost*>(&problem) != nullptr;
  if (problem.what() != state_.problem) {
    log_(fmt::format("{}: {} ({})", name_, problem.what(),
                     state_.edition && !is_lost ? "the last good one stays in service"
                                                : "out of service until that is mended"));
  }
  const std::scoped_lock lock(mutex_);
  state_.problem = problem.what();
  if (is_lost) state_.edition = nullptr;
}

void ServedPart::follow(const std::stop_token& stop) {
  // A source that is large and always changing gets a fifth of a core.
  for (ServerClock::duration took{};
       pause(stop, std::clamp<ServerClock::duration>(4 * took, 200ms, 10s));) {
    const ServerClock::time_point start = ServerClock::now();
    try {
      load();
    } catch (const std::exception& problem) {
      note_problem(problem);
    }
    took = ServerClock::now() - start;
  }
}

}  // namespace thresher
