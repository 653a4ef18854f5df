#include "search/near_matches.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace thresher {

NearMatches::NearMatches(const Query& phrase)
    : slack_(phrase.slack), positions_(phrase.terms.size()) {
  std::map<std::string_view, size_t> latest;
  for (size_t word = 0; word < phrase.terms.size(); ++word) {
    repeats_.push_back(
        std::exchange(latest.try_emplace(phrase.terms[word], word).first->second, word));
  }
}

std::vector<std::span<const uint32_t>>& NearMatches::start() {
  least_shift_ = INT32_MIN;
  return positions_;
}

// Each word takes its first position that the least shift allows, after that of its earlier twin.
// If any match has this least shift, then this is one.
bool NearMatches::next() {
  while (true) {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    for (size_t word = 0; word < positions_.size(); ++word) {
      int64_t first = least_shift_ + static_cast<int64_t>(word);
      if (repeats_[word] != word)
        first = std::max(first, int64_t{positions_[repeats_[word]][0]} + 1);
      std::span<const uint32_t>& left = positions_[word];
      while (!left.empty() && left[0] < first) left = left.subspan(1);
      if (left.empty()) return false;
      const int64_t shift = left[0] - static_cast<int64_t>(word);
      least = std::min(least, shift);
      greatest = std::max(greatest, shift);
    }
    least_shift_ = std::max(least + 1, greatest - slack_);
    if (greatest - least <= slack_) return true;
  }
}

}  // namespace thresher
