#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pairs/pair_table.h"

namespace thresher {

struct Recommendation {
  double score;  // The sum of the item's log-likelihood ratios with the basket's items.
  Pair because;  // The strongest of those pairs: a is in the basket, and b is recommended.
};

// Suggests what goes with a basket. Thread-safe.
class Recommender {
 public:
  // `table` was made without options.top, and outlives the recommender. Each item's
  // `partners_each` best partners are candidates.
  explicit Recommender(const PairTable& table, size_t partners_each = 100);

  // Best first.
  std::span<const Pair> partners(uint32_t item) const;
  // Best first, and none that is in the basket. Items that the table lacks are ignored.
  std::vector<Recommendation> recommend(std::span<const std::string> basket, size_t most) const;

 private:
  const PairTable& table_;
  Buffer<Pair> partners_;
};

}  // namespace thresher
