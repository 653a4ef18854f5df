#include "search/list_matcher.h"

#include "index/postings_format.h"
#include "index/stored_bytes.h"

namespace thresher {
namespace {

// Small, so that a short list's floor rises before its end.
constexpr size_t kWindowHits = 32;

class ListMatcher final : public Matcher {
 public:
  explicit ListMatcher(Hits hits) : hits_(std::move(hits)) {
    describe(hits_.size(), best_of(0, hits_.size()));
  }

  // The least of the bests of `count` interleaved parts: weaker than the true score of that rank,
  // but found without a branch.
  Score assured(size_t count) const override {
    if (count > hits_.size()) return 0;
    Score least = bound();
    for (size_t part = 0; part < count; ++part) {
      Score best = 0;
      for (size_t index = part; index < hits_.size(); index += count) {
        best = std::max(best, hits_[index].score);
      }
      least = std::min(least, best);
    }
    return least;
  }

  Window next_window(uint32_t begin, Score floor) override {
    if (floor > bound()) return {};
    next_ = find(begin);
    while (next_ < hits_.size() && hits_[next_].score < floor) ++next_;
    if (next_ == hits_.size()) return {};
    return {hits_[next_].document,
            hits_[std::min(next_ + kWindowHits, hits_.size()) - 1].document + 1};
  }

  Score bound_in(Window window) override {
    next_ = find(window.begin);
    const size_t end = find(window.end);
    return end - next_ > kBlockSize ? bound() : best_of(next_, end);
  }

  void collect(Window window, Score floor, Hits& hits) override {
    next_ = find(window.begin);
    const size_t end = find(window.end);
    hits.clear();
    hits.append({hits_.data() + next_, end - next_});
    next_ = end;
    keep_reaching(floor, hits);
  }

  void sift(ClauseRole role, Score floor, Hits& hits) override {
    sift_by(role, floor, hits, [this](uint32_t document, Score /*needed*/) {
      next_ = find(document);
      return next_ < hits_.size() && hits_[next_].document == document ? hits_[next_].score : 0;
    });
  }

 private:
  // The first hit, from the next on, that is not before `document`.
  size_t find(uint32_t document) const {
    const auto is_before = [&](size_t index) { return hits_[index].document < document; };
    if (next_ == hits_.size() || !is_before(next_)) return next_;
    const size_t near = next_ + kWindowHits;
    return first_not(next_, near < hits_.size() && !is_before(near) ? near : hits_.size(),
                     is_before);
  }

  Score best_of(size_t begin, size_t end) const {
    Score best = 0;
    for (size_t index = begin; index < end; ++index) best = std::max(best, hits_[index].score);
    return best;
  }

  Hits hits_;
  size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Matcher> make_list_matcher(Hits hits) {
  return std::make_unique<ListMatcher>(std::move(hits));
}

}  // namespace thresher
