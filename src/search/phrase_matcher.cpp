#include "search/phrase_matcher.h"

#include <numeric>
#include <optional>
#include <vector>

#include "search/followed_starts.h"
#include "search/near_matches.h"
#include "search/scored_cursor.h"

namespace thresher {
namespace {

// A document is given up as soon as the least count so far cannot reach the floor: first by the
// words' counts, rarest word first, and only then by their positions.
class PhraseMatcher final : public Matcher {
 public:
  PhraseMatcher(const Segment& segment, const Query& phrase,
                std::span<const StoredPostings> postings, const Bm25& scorer)
      : lengths_(segment.lengths()), scorer_(scorer) {
    std::vector<uint32_t> places(postings.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [postings](uint32_t place) { return postings[place].size; });
    words_.reserve(places.size());
    Score least = INT64_MAX;
    for (const uint32_t place : places) {
      least = std::min(least, words_.emplace_back(postings[place], scorer_, place).cursor.bound());
    }
    describe(lead().size(), least);
    if (phrase.slack == 0) return;
    near_.emplace(phrase);
    if (const StoredPostings breaks = segment.postings(kFieldBreak); breaks.size != 0) {
      breaks_ = std::make_unique<Word>(breaks, scorer_, 0);
    }
  }

  Window next_window(uint32_t begin, Score floor) override {
    return floor > bound() ? Window() : lead().next_window(begin, floor);
  }

  Score bound_in(Window window) override {
    Score least = bound();
    for (Word& word : words_) least = std::min(least, word.cursor.bound_in(window));
    return least;
  }

  void collect(Window window, Score floor, Hits& hits) override {
    hits.clear();
    const CountFilter filter = scorer_.filter_for(floor);
    lead().scan(window, floor, lengths_, [&](uint32_t document, uint32_t index, uint32_t most) {
      words_[0].index = index;
      const uint32_t count = count_in(document, filter, most, 1);
      if (count == 0) return;
      const Score score = scorer_.score(count, lengths_[document]);
      if (score >= floor) hits.push_back({document, count, score});
    });
  }

  void sift(ClauseRole role, Score floor, Hits& hits) override {
    sift_by(role, floor, hits, [this](uint32_t document, Score needed) -> Score {
      if (needed > bound()) return 0;
      const uint32_t count = count_in(document, scorer_.filter_for(needed), UINT32_MAX, 0);
      return count == 0 ? 0 : scorer_.score(count, lengths_[document]);
    });
  }

 private:
  struct Word {
    Word(const StoredPostings& postings, const Bm25& scorer, uint32_t in_phrase)
        : cursor(postings, scorer), place(in_phrase) {}

    bool find(uint32_t document) {
      return cursor.skip_to(document) && (index = cursor.find(document)) != PostingsCursor::kAbsent;
    }
    std::span<uint32_t> positions() { return cursor.positions(index, room); }

    ScoredCursor cursor;
    uint32_t place;
    uint32_t index = 0;  // Of the document at hand, in its block.
    Buffer<uint32_t> room;
  };

  ScoredCursor& lead() { return words_[0].cursor; }

  // The first `found` words are at the document already, and `most` is the least of their counts.
  uint32_t count_in(uint32_t document, const CountFilter& filter, uint32_t most, size_t found) {
    const uint32_t length = lengths_[document];
    for (Word& word : std::span(words_).subspan(found)) {
      if (!word.find(document)) return 0;
      if (most == 1) continue;
      most = std::min(most, word.cursor.count(word.index));
      if (!filter.passes(most, length)) return 0;
    }
    if (near_) return std::min(most, count_near(document));
    std::span<uint32_t> starts = words_[0].positions();
    for (Word& word : std::span(words_).subspan(1)) {
      const auto distance = static_cast<int32_t>(word.place - words_[0].place);
      starts = keep_followed(starts, distance, word.positions());
      if (starts.empty() || !filter.passes(static_cast<uint32_t>(starts.size()), length)) return 0;
    }
    return static_cast<uint32_t>(starts.size());
  }

  uint32_t count_near(uint32_t document) {
    std::span<const uint32_t> breaks;
    if (breaks_ && breaks_->find(document)) breaks = breaks_->positions();
    unsearched_.clear();
    for (Word& word : words_) unsearched_.emplace_back(word.positions());
    uint32_t count = 0;
    for (size_t field = 0; field <= breaks.size(); ++field) {
      const uint32_t end = field < breaks.size() ? breaks[field] : UINT32_MAX;
      std::vector<std::span<const uint32_t>>& in_field = near_->start();
      for (size_t word = 0; word < words_.size(); ++word) {
        std::span<const uint32_t>& left = unsearched_[word];
        const size_t size = first_not(0, left.size(), [&](size_t at) { return left[at] < end; });
        in_field[words_[word].place] = left.first(size);
        left = left.subspan(size);
      }
      while (near_->next()) ++count;
    }
    return count;
  }

  StoredArray<uint32_t> lengths_;
  Bm25 scorer_;
  std::vector<Word> words_;  // Rarest first.
  std::optional<NearMatches> near_;
  std::unique_ptr<Word> breaks_;
  std::vector<std::span<const uint32_t>> unsearched_;
};

}  // namespace

std::unique_ptr<Matcher> make_phrase_matcher(const Segment& segment, const Query& phrase,
                                             std::span<const StoredPostings> postings,
                                             const Bm25& scorer) {
  return std::make_unique<PhraseMatcher>(segment, phrase, postings, scorer);
}

}  // namespace thresher
