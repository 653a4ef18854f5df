#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/buffer.h"
#include "text/characters.h"

namespace thresher {

// Cuts Thai, Lao, Khmer, Burmese and kana with ICU's dictionaries. Not thread-safe.
class UnspacedCutter {
 public:
  UnspacedCutter();
  ~UnspacedCutter();
  UnspacedCutter(const UnspacedCutter&) = delete;
  UnspacedCutter& operator=(const UnspacedCutter&) = delete;

  // Appends to `ends` the number of characters up to the end of each word.
  void cut(std::span<const Character> text, Buffer<uint32_t>& ends);

 private:
  struct Breaker;
  std::unique_ptr<Breaker> breaker_;  // Made at first use: it takes milliseconds.
};

}  // namespace thresher
