#include "pairs/recommender.h"

#include <algorithm>
#include <map>
#include <set>

#include "formats/ascii.h"
#include "pairs/ranking.h"

namespace thresher {

Recommender::Recommender(const PairTable& table, size_t partners_each)
    : table_(table), partners_(best_partners(table, partners_each)) {}

std::span<const Pair> Recommender::partners(uint32_t item) const {
  const auto found = std::ranges::equal_range(partners_, item, {}, &Pair::a);
  return {found.begin(), found.end()};
}

std::vector<Recommendation> Recommender::recommend(std::span<const std::string> basket,
                                                   size_t most) const {
  std::set<uint32_t> held;
  for (const std::string& name : basket) {
    if (const auto item = table_.items.find(trimmed(name))) held.insert(*item);
  }
  std::map<uint32_t, Recommendation> candidates;
  for (const uint32_t item : held) {
    for (const Pair pair : partners(item)) {
      if (held.contains(pair.b)) continue;
      Recommendation& found = candidates.try_emplace(pair.b, Recommendation{0, pair}).first->second;
      const double llr = table_.llr(pair);
      found.score += llr;
      if (llr > table_.llr(found.because)) found.because = pair;
    }
  }
  std::vector<Recommendation> best;
  best.reserve(candidates.size());
  for (const auto& [item, found] : candidates) best.push_back(found);
  std::ranges::stable_sort(best, std::ranges::greater(), &Recommendation::score);
  best.resize(std::min(most, best.size()));
  return best;
}

}  // namespace thresher
