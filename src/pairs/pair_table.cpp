#include "pairs/pair_table.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/units.h"

namespace thresher {
namespace {

using Wide = __int128_t;

// One cell of the two-by-two table. Its excess, cell × orders − row × column, is exact, so the
// logarithm stays accurate where the items are nearly independent.
double llr_term(uint64_t cell, double excess, uint64_t row, uint64_t column) {
  if (cell == 0) return 0;
  const double expected = static_cast<double>(row) * static_cast<double>(column);
  return static_cast<double>(cell) * std::log1p(excess / expected);
}

}  // namespace

void PairVerdict::merge(const PairVerdict& other) {
  best_count = std::max(best_count, other.best_count);
  best_confidence = std::max(best_confidence, other.best_confidence);
  best_lift = std::max(best_lift, other.best_lift);
  passed += other.passed;
}

// Each measure is one division of exact numbers, so 7 of 100 is the double that "0.07" reads as.
double PairTable::support(uint64_t count) const {
  return ratio(count,
               options.measures == MeasureSet::kStorm ? totals.pair_occurrences : totals.orders);
}

double PairTable::confidence(Pair pair) const {
  return ratio(pair.count, std::min(items.count(pair.a), items.count(pair.b)));
}

double PairTable::lift(Pair pair) const {
  return static_cast<double>(pair.count) * static_cast<double>(totals.orders) /
         (static_cast<double>(items.count(pair.a)) * static_cast<double>(items.count(pair.b)));
}

bool PairTable::attracts(Pair pair) const {
  return Wide{pair.count} * totals.orders > Wide{items.count(pair.a)} * items.count(pair.b);
}

double PairTable::llr(Pair pair) const {
  const uint64_t all = totals.orders;
  const uint64_t both = pair.count;
  const uint64_t rare = std::min(items.count(pair.a), items.count(pair.b));
  const uint64_t common = std::max(items.count(pair.a), items.count(pair.b));
  const auto excess = static_cast<double>((Wide{both} * all) - (Wide{rare} * common));
  const double sum = llr_term(both, excess, rare, common) +
                     llr_term(rare - both, -excess, rare, all - common) +
                     llr_term(common - both, -excess, all - rare, common) +
                     llr_term(all + both - rare - common, excess, all - rare, all - common);
  return sum > 0 ? 2 * sum : 0;
}

uint64_t PairTable::least_count() const {
  uint64_t count = std::max<uint64_t>(options.min_count, 1);
  if (totals.pair_occurrences == 0) return count;
  // From just under the answer, by the test that a reader would apply to the printed support.
  const auto near = static_cast<uint64_t>(options.min_support / support(1));
  count = std::max(count, near - std::min<uint64_t>(near, 2));
  while (support(count) < options.min_support) ++count;
  return count;
}

bool PairTable::judge(Pair pair, PairVerdict& record) const {
  const double pair_confidence = confidence(pair);
  record.best_confidence = std::max(record.best_confidence, pair_confidence);
  if (pair_confidence < options.min_confidence) return false;
  const double pair_lift = lift(pair);
  record.best_lift = std::max(record.best_lift, pair_lift);
  if (pair_lift < options.min_lift) return false;
  ++record.passed;
  return true;
}

std::string PairTable::why_empty() const {
  if (totals.orders == 0) return "No pairs: there are no orders";
  if (totals.pair_occurrences == 0) {
    return "No pairs: no order has two items. If one line or cell lists several, see "
           "--item-separator; if each row is an item, see --order-field";
  }
  if (verdict.best_count < options.min_count) {
    return fmt::format("No pair reaches --min-count {}; the best count is {}", options.min_count,
                       verdict.best_count);
  }
  if (verdict.best_count < least_count()) {
    return fmt::format("No pair reaches --min-support {}; the best support is {:.6g} ({})",
                       options.min_support, support(verdict.best_count),
                       format_count(verdict.best_count, "order"));
  }
  if (verdict.best_confidence < options.min_confidence) {
    return fmt::format(
        "No pair that is common enough reaches --min-confidence {}; the best confidence is {:.6g}",
        options.min_confidence, verdict.best_confidence);
  }
  if (verdict.passed == 0) {
    return fmt::format(
        "No pair that meets the other thresholds reaches --min-lift {}; the best lift is {:.6g}",
        options.min_lift, verdict.best_lift);
  }
  return fmt::format("No pair has the lift above 1 that --top needs; the best lift is {:.6g}",
                     verdict.best_lift);
}

}  // namespace thresher
