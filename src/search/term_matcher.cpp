#include "search/term_matcher.h"

#include "search/list_matcher.h"
#include "search/scored_cursor.h"

namespace thresher {
namespace {

class TermMatcher final : public Matcher {
 public:
  TermMatcher(const Segment& segment, const StoredPostings& postings, const Bm25& scorer)
      : lengths_(segment.lengths()), scorer_(scorer), cursor_(postings, scorer_) {
    describe(postings.size, cursor_.bound());
  }

  Score assured(size_t count) const override {
    return count <= kLeadingPostings ? scorer_.lower_bound(cursor_.summary().leading_dilution) : 0;
  }

  Window next_window(uint32_t begin, Score floor) override {
    return floor > bound() ? Window() : cursor_.next_window(begin, floor);
  }

  Score bound_in(Window window) override { return cursor_.bound_in(window); }

  void collect(Window window, Score floor, Hits& hits) override {
    hits.clear();
    cursor_.scan(window, floor, lengths_, [&](uint32_t document, uint32_t, uint32_t count) {
      const Score score = scorer_.score(count, lengths_[document]);
      if (score >= floor) hits.push_back({document, count, score});
    });
  }

  void sift(ClauseRole role, Score floor, Hits& hits) override {
    uint32_t block_end = 0;
    Score block_bound = 0;
    sift_by(role, floor, hits, [&](uint32_t document, Score needed) -> Score {
      if (document >= block_end) {
        if (needed > bound() || !cursor_.skip_to(document)) return 0;
        block_end = cursor_.last() + 1;
        block_bound = scorer_.upper_bound(cursor_.dilution());
      }
      if (needed > block_bound) return 0;
      const uint32_t index = cursor_.find(document);
      if (index == PostingsCursor::kAbsent) return 0;
      return scorer_.score(cursor_.count(index), lengths_[document]);
    });
  }

 private:
  StoredArray<uint32_t> lengths_;
  Bm25 scorer_;
  ScoredCursor cursor_;
};

}  // namespace

std::unique_ptr<Matcher> make_term_matcher(const Segment& segment, const StoredPostings& postings,
                                           const Bm25& scorer) {
  if (postings.size > kBlockSize) return std::make_unique<TermMatcher>(segment, postings, scorer);
  // One block has no stored bounds, and scoring it gives exact ones.
  PostingsCursor cursor(postings);
  const std::span<const uint32_t> documents = cursor.documents();
  const uint32_t* const sums = cursor.count_sums();
  const StoredArray<uint32_t> lengths = segment.lengths();
  Hits hits(documents.size());
  for (size_t index = 0; index < documents.size(); ++index) {
    const uint32_t count = sums[index + 1] - sums[index];
    hits[index] = {documents[index], count, scorer.score(count, lengths[documents[index]])};
  }
  return make_list_matcher(std::move(hits));
}

}  // namespace thresher
