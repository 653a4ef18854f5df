#include "engine/replies.h"

#include <algorithm>
#include <utility>

namespace thresher {

void keep(Task& task, Shuffle& shuffle, Origin origin, uint64_t count, Bytes bytes) {
  BlockBuilder block(origin);
  block.payload() = std::move(bytes);
  block.add(origin_key(origin), count);
  task.emit(shuffle, std::move(block).finish());
}

void Replies::send(Task& task, Shuffle& shuffle, Origin origin) {
  Buffer<Origin> askers;
  size_t size = 0;
  for (const auto& [asker, answers] : answers_) {
    askers.push_back(asker);
    size += answers.size();
  }
  std::ranges::sort(askers);
  BlockBuilder block(origin);
  block.payload().reserve(size);
  for (const Origin asker : askers) {
    block.payload().append(answers_[asker]);
    block.add(origin_key(asker), 0);
  }
  answers_.clear();
  task.emit(shuffle, std::move(block).finish());
}

}  // namespace thresher
