// What a tick publishes: a few hashes, each replaced whole.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "live/redis_keys.h"
#include "pairs/pair_options.h"

namespace thresher {

class Tally;

enum class PairLayout : uint8_t {
  kStandard,  // `pairs`, `partners` and `summary`, under the prefix.
  kStorm,     // `itemCounts`, `supports`, `confidences` and `recommendedPairs`.
};
inline constexpr auto kPairLayouts = std::to_array<Named<PairLayout>>({
    {"standard", PairLayout::kStandard},
    {"storm", PairLayout::kStorm},
});

std::vector<std::string> published_keys(const RedisKeys& keys, PairLayout layout);

// Takes a field and its value for the hash at that index of published_keys().
using PutField = std::function<void(size_t, std::string_view, std::string_view)>;

void write_publication(Tally& tally, const PairOptions& options, PairLayout layout,
                       const PutField& put);

}  // namespace thresher
