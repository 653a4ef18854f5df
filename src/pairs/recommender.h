#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pairs/pair_table.h"

namespace thresher {

struct Recommendation {
  double score;  // The sum of the item's log-likelihood ratios with the basket's items.
  Pair because;  // The strongest of those pairs: a is in the basket, and b is recommended.
};

struct Recommendations {
  std::vector<Recommendation> best;       // Best first, and none that is in the basket.
  std::vector<std::string_view> unknown;  // The basket's items that the table lacks.
};

// Suggests what goes with a basket. Thread-safe.
class Recommender {
 public:
  // So many of an item's best partners are candidates.
  static constexpr uint32_t kPartnersEach = 100;

  // The table's rows are the pairs that pass. All but its rows must outlive the recommender.
  explicit Recommender(const PairTable& table);

  Recommendations recommend(std::span<const std::string> basket, size_t most) const;

 private:
  const PairTable& table_;
  Buffer<Pair> partners_;
};

}  // namespace thresher
