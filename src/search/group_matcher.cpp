#include "search/group_matcher.h"

#include <span>

namespace thresher {
namespace {

using Clauses = std::span<MatcherClause>;

// Merges two runs of hits, adding the scores of a document that is in both.
Hit* unite(std::span<const Hit> left, std::span<const Hit> right, Hit* out) {
  const Hit* a = left.data();
  const Hit* b = right.data();
  const Hit* const a_end = a + left.size();
  const Hit* const b_end = b + right.size();
  while (a != a_end && b != b_end) {
    const auto takes_a = static_cast<Score>(a->document <= b->document);
    const auto takes_b = static_cast<Score>(b->document <= a->document);
    *out++ = {std::min(a->document, b->document), 0, (a->score & -takes_a) + (b->score & -takes_b)};
    a += takes_a;
    b += takes_b;
  }
  return std::copy(b, b_end, std::copy(a, a_end, out));
}

// With required clauses, the rarest collects. Otherwise it is MaxScore: in each window, the clauses
// whose bounds add up to less than the floor cannot make a hit alone, so they only sift what the
// others collect.
class GroupMatcher final : public Matcher {
 public:
  explicit GroupMatcher(std::vector<MatcherClause> clauses) : clauses_(std::move(clauses)) {
    const auto rank = [](const MatcherClause& clause) {
      const Matcher& matcher = *clause.matcher;
      if (clause.role == ClauseRole::kRequired)
        return std::pair(0, static_cast<Score>(matcher.cost()));
      return std::pair(clause.role == ClauseRole::kOptional ? 1 : 2, -matcher.bound());
    };
    std::ranges::sort(clauses_, {}, rank);
    const auto excluded = std::ranges::count(clauses_, ClauseRole::kExcluded, &MatcherClause::role);
    excluded_ = Clauses(clauses_).last(static_cast<size_t>(excluded));
    scoring_ = Clauses(clauses_).first(clauses_.size() - excluded_.size());
    has_required_ = clauses_[0].role == ClauseRole::kRequired;
    uint64_t cost = 0;
    Score sum = 0;
    for (MatcherClause& clause : scoring_) {
      cost += clause.matcher->cost();
      sum += clause.matcher->bound();
      order_.push_back(&clause);
    }
    describe(has_required_ ? clauses_[0].matcher->cost() : cost, sum);
  }

  Score assured(size_t count) const override {
    Score best = 0;
    if (has_required_ || !excluded_.empty()) return best;
    for (const MatcherClause& clause : scoring_) {
      if (clause.matcher->bound() > best) best = std::max(best, clause.matcher->assured(count));
    }
    return best;
  }

  // It ends with a block of the densest clause that may have to collect.
  Window next_window(uint32_t begin, Score floor) override {
    Window window;
    uint64_t greatest_cost = 0;
    uint64_t collectors = 0;
    Score rest = bound();
    for (const MatcherClause& clause : has_required_ ? scoring_.first(1) : scoring_) {
      if (rest < floor) break;
      Matcher& matcher = *clause.matcher;
      const Window own = matcher.next_window(begin, floor - (bound() - matcher.bound()));
      window.begin = std::min(window.begin, own.begin);
      if (!own.is_end() && matcher.cost() >= greatest_cost) {
        greatest_cost = matcher.cost();
        window.end = own.end;
      }
      rest -= matcher.bound();
      ++collectors;
    }
    if (window.is_end()) return window;
    // A window costs a visit to every clause, so with many it is made wider.
    const uint64_t width = uint64_t{window.end - window.begin} * (1 + (collectors / 4));
    window.end = static_cast<uint32_t>(std::min(window.begin + width, uint64_t{INT32_MAX}));
    return window;
  }

  Score bound_in(Window window) override {
    Score sum = 0;
    for (MatcherClause& clause : scoring_) {
      sum += clause.bound = clause.matcher->bound_in(window);
      if (clause.bound == 0 && clause.role == ClauseRole::kRequired) return 0;
    }
    return sum;
  }

  void collect(Window window, Score floor, Hits& hits) override {
    hits.clear();
    const Score total = bound_in(window);
    if (total < std::max<Score>(floor, 1)) return;
    if (!has_required_) {
      std::ranges::sort(order_, std::greater(), &MatcherClause::bound);
    }
    size_t collectors = 0;
    Score rest = total;
    do {
      rest -= order_[collectors++]->bound;
    } while (!has_required_ && rest >= std::max<Score>(floor, 1));

    order_[0]->matcher->collect(window, floor - (total - order_[0]->bound), hits);
    if (collectors > 1) {
      collect_more(std::span(order_).first(collectors), window, floor - total, hits);
      keep_reaching(floor - rest, hits);
    }
    sift_all(std::span(order_).subspan(collectors), rest, floor, hits);
  }

  void sift(ClauseRole role, Score floor, Hits& hits) override {
    if (hits.empty()) return;
    Score best = 0;
    own_.clear();
    for (const Hit& hit : hits) {
      best = std::max(best, hit.score);
      own_.push_back({hit.document, 0, 0});
    }
    const Score total = bound_in({hits[0].document, hits.back().document + 1});
    if (total == 0) own_.clear();
    sift_all(order_, total, floor - best, own_);
    const Hit* next = own_.data();
    sift_by(role, floor, hits, [&](uint32_t document, Score /*needed*/) {
      return next != own_.end() && next->document == document ? next++->score : 0;
    });
  }

 private:
  // Unites the hits of the further collectors with those of the first, in pairs. A hit that one of
  // them leaves out comes to less than the floor, with or without that one's score.
  void collect_more(std::span<MatcherClause* const> collectors, Window window, Score shortfall,
                    Hits& hits) {
    ends_.assign(1, hits.size());
    for (const MatcherClause* clause : collectors.subspan(1)) {
      clause->matcher->collect(window, shortfall + clause->bound, own_);
      hits.append(own_);
      if (!own_.empty()) ends_.push_back(hits.size());
    }
    while (ends_.size() > 1) {
      own_.resize(hits.size());
      Hit* out = own_.data();
      size_t begin = 0;
      for (size_t run = 0; run < ends_.size(); run += 2) {
        const size_t middle = ends_[run];
        const size_t end = ends_[std::min(run + 1, ends_.size() - 1)];
        out =
            unite({hits.data() + begin, middle - begin}, {hits.data() + middle, end - middle}, out);
        ends_[run / 2] = static_cast<size_t>(out - own_.data());
        begin = end;
      }
      ends_.resize((ends_.size() + 1) / 2);
      own_.truncate(out);
      std::swap(hits, own_);
    }
  }

  // `rest` is the sum of the bounds of `clauses`.
  void sift_all(std::span<MatcherClause* const> clauses, Score rest, Score floor, Hits& hits) {
    for (const MatcherClause* clause : clauses) {
      if (hits.empty()) return;
      rest -= clause->bound;
      if (clause->bound != 0) clause->matcher->sift(clause->role, floor - rest, hits);
    }
    for (const MatcherClause& clause : excluded_) clause.matcher->sift(clause.role, 0, hits);
  }

  std::vector<MatcherClause> clauses_;  // Required by cost, optional by falling bound, excluded.
  Clauses scoring_;
  Clauses excluded_;
  bool has_required_;
  std::vector<MatcherClause*> order_;  // Of scoring_, for the window at hand.
  Hits own_;
  Buffer<size_t> ends_;
};

}  // namespace

std::unique_ptr<Matcher> make_group_matcher(std::vector<MatcherClause> clauses) {
  if (clauses.size() == 1) return std::move(clauses[0].matcher);
  return std::make_unique<GroupMatcher>(std::move(clauses));
}

}  // namespace thresher
