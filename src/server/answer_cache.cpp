#include "server/answer_cache.h"

#include <utility>

namespace thresher {
namespace {

size_t entry_size(std::string_view question, std::string_view answer) {
  constexpr size_t kOverhead = 128;
  return question.size() + answer.size() + kOverhead;
}

}  // namespace

AnswerCache::Generation AnswerCache::make_room(size_t size) {
  younger_size_ += size;
  if (younger_size_ <= memory_ / 2) return {};
  younger_size_ = size;
  return std::exchange(older_, std::exchange(younger_, {}));
}

bool AnswerCache::find(const std::string& question, Bytes& out) {
  Generation dropped;
  const std::scoped_lock lock(mutex_);
  auto found = younger_.find(question);
  if (found == younger_.end()) {
    Generation::node_type entry = older_.extract(question);
    if (!entry) return false;
    dropped = make_room(entry_size(question, entry.mapped()));
    found = younger_.insert(std::move(entry)).position;
  }
  out.append(found->second);
  ++hits_;
  return true;
}

void AnswerCache::keep(std::string question, std::string_view answer) {
  // One large answer must not push out many others.
  const size_t size = entry_size(question, answer);
  if (size > memory_ / 64) return;
  std::string copy(answer);
  Generation dropped;
  const std::scoped_lock lock(mutex_);
  dropped = make_room(size);
  younger_.try_emplace(std::move(question), std::move(copy));
}

uint64_t AnswerCache::hits() const {
  const std::scoped_lock lock(mutex_);
  return hits_;
}

}  // namespace thresher
