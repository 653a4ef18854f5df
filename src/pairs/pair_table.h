// Counted pairs and their measures, whether they come from files or from Redis.
#pragma once

#include <cstdint>

#include "pairs/item_table.h"
#include "pairs/pair_options.h"

namespace thresher {

// Two items of an ItemTable, and the number of orders that hold both.
struct Pair {
  uint32_t a;
  uint32_t b;
  uint64_t count;
};

struct BasketTotals {
  uint64_t orders = 0;
  uint64_t items = 0;             // Distinct ones.
  uint64_t pair_occurrences = 0;  // The sum of all pairs' counts.
};

// How the pairs fared. Each best value is among the pairs that met the thresholds before it.
struct PairVerdict {
  uint64_t best_count = 0;
  double best_confidence = 0;
  double best_lift = 0;
  uint64_t passed = 0;

  void merge(const PairVerdict& other);
};

struct PairTable {
  PairOptions options;
  BasketTotals totals;
  ItemTable items;  // At least those that are in a pair that passes.
  // The pairs that pass, with a before b, by falling count, then a, then b. With options.top, each
  // item's best partners instead: by a, then best first.
  Buffer<Pair> rows;
  PairVerdict verdict;

  double support(uint64_t count) const;
  // That an order with a has b.
  double confidence_ab(Pair pair) const { return ratio(pair.count, items.count(pair.a)); }
  double confidence_ba(Pair pair) const { return ratio(pair.count, items.count(pair.b)); }
  // The greater of the two.
  double confidence(Pair pair) const;
  double lift(Pair pair) const;
  // Dunning's log-likelihood ratio. To the last bit, it is the same for (a, b) and (b, a).
  double llr(Pair pair) const;
  // Whether the lift is above 1, exactly.
  bool attracts(Pair pair) const;

  // The least count that meets both min_count and min_support. Needs no items.
  uint64_t least_count() const;
  // Whether a pair that has the least count meets the other thresholds. Records that in `record`.
  bool judge(Pair pair, PairVerdict& record) const;
  // For a table without rows: the threshold that none met, and the best value seen.
  std::string why_empty() const;

 private:
  static double ratio(uint64_t part, uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  }
};

}  // namespace thresher
