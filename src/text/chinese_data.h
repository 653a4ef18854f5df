// The tables that compiler/ makes of jieba's and OpenCC's data at build time. They lie in the
// binary as they are used, so nothing is loaded, and only the pages that a text needs are read.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "text/trie.h"

namespace thresher {

// The sum of the frequencies in jieba's dictionary.
inline constexpr uint32_t kTotalFrequency = 60'101'967;

// `frequency` is at least 1.
inline Cost cost_of_frequency(double frequency) {
  const double nats = std::log(kTotalFrequency / frequency);
  return static_cast<Cost>(std::lround(std::fmax(nats, 0) * kCostScale));
}

// A character's place in its word: the states of the hidden Markov model.
enum Place : uint8_t { kBegin, kMiddle, kEnd, kSingle };
using PlaceCosts = std::array<Cost, 4>;  // kNoWord for what cannot be.

struct Simplification {
  char32_t traditional;
  char32_t simplified;
};

using TagName = std::array<char, 8>;  // Ends with a zero.

// A word's value in the trie is its frequency, shifted by this, and the number of its tag.
inline constexpr unsigned kTagBits = 8;

// The compiler writes these arrays in this order: each as its size in bytes, a uint64_t, and then
// its bytes, padded to a multiple of eight.
struct ChineseData {
  Trie words;
  std::span<const TagName> tags;
  std::span<const PlaceCosts> transitions;          // From each place, and then from the start.
  std::span<const PlaceCosts> emissions;            // By code.
  std::span<const Simplification> simplifications;  // Sorted.
};

const ChineseData& chinese_data();

}  // namespace thresher
