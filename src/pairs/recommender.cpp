#include "pairs/recommender.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "formats/tidy_name.h"
#include "pairs/ranking.h"

namespace thresher {
namespace {

std::optional<uint32_t> find_item(const ItemTable& items, std::string_view name) {
  const auto all = std::views::iota(uint32_t{0}, items.size());
  const auto found =
      std::ranges::partition_point(all, [&](uint32_t item) { return items.name(item) < name; });
  if (found == all.end() || items.name(*found) != name) return std::nullopt;
  return *found;
}

}  // namespace

Recommender::Recommender(const PairTable& table)
    : table_(table), partners_(best_partners(table, kPartnersEach)) {}

Recommendations Recommender::recommend(std::span<const std::string> basket, size_t most) const {
  Recommendations result;
  std::set<uint32_t> held;
  std::string room;
  for (const std::string& name : basket) {
    if (const std::optional<uint32_t> item = find_item(table_.items, tidy_name(name, room))) {
      held.insert(*item);
    } else {
      result.unknown.emplace_back(name);
    }
  }
  std::map<uint32_t, Recommendation> candidates;
  for (const uint32_t item : held) {
    for (const Pair pair : std::ranges::equal_range(partners_, item, {}, &Pair::a)) {
      if (held.contains(pair.b)) continue;
      const auto [place, is_new] = candidates.try_emplace(pair.b, Recommendation{0, pair});
      Recommendation& found = place->second;
      const double llr = table_.llr(pair);
      found.score += llr;
      if (!is_new && llr > table_.llr(found.because)) found.because = pair;
    }
  }
  for (const auto& [item, found] : candidates) result.best.push_back(found);
  std::ranges::sort(result.best, {},
                    [](const Recommendation& one) { return std::pair(-one.score, one.because.b); });
  result.best.resize(std::min(most, result.best.size()));
  return result;
}

}  // namespace thresher
