#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/query.h"

namespace thresher {

// Finds a phrase among the positions of its words in one field.
//
// A match gives each word a position of its own. A word's shift is its position less its place in
// the phrase, and a match's shifts lie within the slack of each other. So one word between two
// costs 1, and swapping two costs 2. Each least shift counts once.
class NearMatches {
 public:
  explicit NearMatches(const Query& phrase);

  // Set each word's ascending positions here, and then call next() until it returns false.
  std::vector<std::span<const uint32_t>>& start();
  // After it returns true, each word's positions start with the one that it has in the match.
  bool next();

 private:
  int64_t slack_;
  std::vector<size_t> repeats_;  // By word: the latest earlier one that is the same, or itself.
  std::vector<std::span<const uint32_t>> positions_;
  int64_t least_shift_ = 0;  // That the next match may have.
};

}  // namespace thresher
