#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "text/chinese_data.h"

namespace thresher {

// Joins characters into words that no dictionary has, names above all, by a hidden Markov model of
// each character's place in its word. Not thread-safe.
class UnknownWords {
 public:
  // Writes the end of each word of `codes`, plus `offset`, and returns the end of what it wrote.
  uint32_t* cut(std::span<const Code> codes, uint32_t offset, uint32_t* ends);

  size_t memory() const { return choices_.memory(); }

 private:
  const ChineseData& data_ = chinese_data();
  Buffer<uint8_t> choices_;  // A bit for each place: which of two places came before it.
};

}  // namespace thresher
