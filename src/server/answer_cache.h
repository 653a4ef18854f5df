#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/buffer.h"

namespace thresher {

// The latest answers of one edition, which therefore never go stale. Thread-safe.
//
// It keeps two generations. When the younger has half the memory, the older is dropped; an answer
// that is used moves to the younger.
class AnswerCache {
 public:
  // With no memory it keeps nothing.
  explicit AnswerCache(size_t memory) : memory_(memory) {}

  // Appends the answer to `out`, if it has one.
  bool find(const std::string& question, Bytes& out);
  void keep(std::string question, std::string_view answer);
  uint64_t hits() const;

 private:
  using Generation = std::unordered_map<std::string, std::string>;

  // Returns the generation that this ends, if any, to be freed outside the lock.
  Generation make_room(size_t size);

  size_t memory_;
  mutable std::mutex mutex_;
  Generation younger_;
  Generation older_;
  size_t younger_size_ = 0;
  uint64_t hits_ = 0;
};

}  // namespace thresher
