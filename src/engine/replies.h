// How a batch learns the totals of its own keys without the whole vocabulary fitting in memory:
//
// 1. The mapper emits its sorted keys to one shuffle, and under the same origin, keep()s whatever
//    it will need again in a second.
// 2. The first shuffle's reducer answers each part through Replies, into the second.
// 3. The second shuffle has a group for each batch, in input order. Its first part is what was
//    kept. The others, end to end, hold an answer for each of the batch's keys, in key order.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "engine/stage.h"

namespace thresher {

// Sends `bytes` to a later stage as the one entry for `origin`.
void keep(Task& task, Shuffle& shuffle, Origin origin, uint64_t count, Bytes bytes);

class Replies {
 public:
  // Where to append the answer to `part`.
  Bytes& to(const Part& part) { return answers_[part.origin]; }

  // Emits the answers. Their parts carry `origin`, which may be any number.
  void send(Task& task, Shuffle& shuffle, Origin origin);

 private:
  std::unordered_map<Origin, Bytes> answers_;
};

}  // namespace thresher
