#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/names.h"

namespace thresher {

// How records become baskets.
struct BasketOptions {
  // Cuts each line or cell into items. Empty: lines are cut at white space, and cells not at all.
  std::string separator;
  bool skip_errors = false;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.separator, self.skip_errors);
  }
};

// What a pair's count is divided by, to give its support.
enum class MeasureSet : uint8_t {
  kStandard,  // The number of orders.
  kStorm,     // The sum of all pairs' counts.
};
inline constexpr auto kMeasureSets = std::to_array<Named<MeasureSet>>({
    {"standard", MeasureSet::kStandard},
    {"storm", MeasureSet::kStorm},
});

// Which pairs pass. All thresholds are inclusive.
struct PairOptions {
  MeasureSet measures = MeasureSet::kStandard;
  uint64_t min_count = 2;
  double min_support = 0;
  double min_confidence = 0;  // In either direction.
  double min_lift = 0;
  // If not zero, the rows are each item's best partners among the pairs that pass, at most so many.
  uint32_t top = 0;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.measures, self.min_count, self.min_support, self.min_confidence, self.min_lift,
            self.top);
  }
};

}  // namespace thresher
