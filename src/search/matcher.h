// A query runs over a segment a window of documents at a time. In each, one matcher collects its
// hits and others sift them, so the calls between matchers are few and the loops inside are tight.
//
// Every call has a floor: the least score that is still of use. Whatever cannot reach it may be
// passed over unread.
#pragma once

#include <bit>
#include <cstdint>

#include "base/buffer.h"
#include "search/bm25.h"
#include "search/query.h"

namespace thresher {

struct Hit {
  uint32_t document;
  uint32_t count;  // Of a term or phrase, in the hits that it collects.
  Score score;
};
using Hits = Buffer<Hit>;  // In order of document.

// Asks about a run of hits before it moves any, for the reason that base/scatter.h gives.
template <class Keeps>
void keep_if(Hits& hits, Keeps keeps) {
  Hit* kept = hits.data();
  for (size_t first = 0; first < hits.size(); first += 64) {
    Hit* const run = hits.data() + first;
    uint64_t mask = 0;
    for (size_t index = 0, size = std::min<size_t>(64, hits.size() - first); index < size;
         ++index) {
      mask |= static_cast<uint64_t>(keeps(run[index])) << index;
    }
    for (; mask != 0; mask &= mask - 1) *kept++ = run[std::countr_zero(mask)];
  }
  hits.truncate(kept);
}

inline void keep_reaching(Score floor, Hits& hits) {
  keep_if(hits, [floor](const Hit& hit) { return hit.score >= floor; });
}

// The documents from `begin` up to `end`.
struct Window {
  uint32_t begin = UINT32_MAX;
  uint32_t end = UINT32_MAX;

  bool is_end() const { return begin == UINT32_MAX; }
};

// The matches of a query in one segment, deleted documents included. It only moves forward: no call
// may be about a document before the window of an earlier one. Not thread-safe.
class Matcher {
 public:
  virtual ~Matcher() = default;

  // At least its number of matches.
  uint64_t cost() const { return cost_; }
  // No match scores higher.
  Score bound() const { return bound_; }
  // A score that `count` matches are known to reach, or zero.
  virtual Score assured(size_t /*count*/) const { return 0; }

  // A window that is a handy piece of work. No match from `begin` up to it reaches `floor`.
  virtual Window next_window(uint32_t begin, Score floor) = 0;
  // No match in `window` scores higher.
  virtual Score bound_in(Window window) = 0;
  // Sets `hits` to the matches in `window` that reach `floor`.
  virtual void collect(Window window, Score floor, Hits& hits) = 0;
  // Adds its scores to `hits`, and keeps those that suit its role and then reach `floor`. To
  // exclude, the floor is zero.
  virtual void sift(ClauseRole role, Score floor, Hits& hits) = 0;

 protected:
  // `score_of(document, needed)` is zero for no match, and may be zero if it is under `needed`.
  template <class ScoreOf>
  static void sift_by(ClauseRole role, Score floor, Hits& hits, ScoreOf score_of) {
    const bool keeps_matches = role != ClauseRole::kExcluded;
    const bool keeps_others = role != ClauseRole::kRequired;
    keep_if(hits, [&](Hit& hit) {
      const Score score = score_of(hit.document, floor - hit.score);
      hit.score += score;
      return (score != 0 ? keeps_matches : keeps_others) && hit.score >= floor;
    });
  }

  void describe(uint64_t cost, Score bound) {
    cost_ = cost;
    bound_ = bound;
  }

 private:
  uint64_t cost_ = 0;
  Score bound_ = 0;
};

}  // namespace thresher
