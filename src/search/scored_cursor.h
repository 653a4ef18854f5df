#pragma once

#include <bit>

#include "index/postings_cursor.h"
#include "search/matcher.h"

namespace thresher {

// A term's postings under a scorer whose count is at most the term's: what the matchers of terms
// and of phrases have in common.
class ScoredCursor : public PostingsCursor {
 public:
  ScoredCursor(const StoredPostings& postings, const Bm25& scorer)
      : PostingsCursor(postings), scorer_(scorer) {}

  Score bound() const { return scorer_.upper_bound(summary().least_dilution); }

  Score bound_in(Window window) {
    if (!skip_to(window.begin) || first() >= window.end) return 0;
    return scorer_.upper_bound(dilution_until(window.end));
  }

  // The rest of the next block that may reach `floor`.
  Window next_window(uint32_t begin, Score floor) {
    if (!skip_to(begin) || !skip_diluted(scorer_.dilution_for(floor), UINT32_MAX)) return {};
    return {std::max(begin, first()), last() + 1};
  }

  // Calls `visit(document, index, count)` for the postings in `window` that may reach `floor`.
  template <class Visit>
  void scan(Window window, Score floor, StoredArray<uint32_t> lengths, Visit visit) {
    const float most = scorer_.dilution_for(floor);
    const CountFilter filter = scorer_.filter_for(floor);
    while (window.begin < window.end && skip_to(window.begin) &&
           skip_diluted(most, window.end - 1) && first() < window.end && !(dilution() > most)) {
      const std::span<const uint32_t> block = documents();
      const auto index_of = [block](uint32_t document) {
        return first_not(0, block.size(), [&](size_t index) { return block[index] < document; });
      };
      const size_t begin = window.begin <= block.front() ? 0 : index_of(window.begin);
      const size_t end = window.end > last() ? block.size() : index_of(window.end);
      const uint32_t* const sums = count_sums();
      size_t first_index = 0;
      for (uint64_t bits : filter.passing(block.data(), sums, begin, end, lengths)) {
        for (; bits != 0; bits &= bits - 1) {
          const auto index = static_cast<uint32_t>(first_index + std::countr_zero(bits));
          visit(block[index], index, sums[index + 1] - sums[index]);
        }
        first_index += 64;
      }
      window.begin = last() + 1;
    }
  }

 private:
  const Bm25& scorer_;
};

}  // namespace thresher
