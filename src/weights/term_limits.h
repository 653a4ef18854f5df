#pragma once

#include <cstdint>
#include <optional>

#include "base/error.h"

namespace thresher {

// A number of documents, or a fraction of them all.
struct DocumentShare {
  double value;
  bool fraction;

  double of(uint64_t documents) const {
    return fraction ? value * static_cast<double>(documents) : value;
  }
  bool operator==(const DocumentShare&) const = default;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.value, self.fraction);
  }
};

// Which terms are kept. The bounds are inclusive.
struct TermLimits {
  DocumentShare min_df{.value = 0, .fraction = false};
  DocumentShare max_df{.value = 1, .fraction = true};
  std::optional<uint64_t> max_features;  // The commonest; among equals, the first in byte order.

  bool admits(uint64_t frequency, uint64_t documents) const {
    const auto df = static_cast<double>(frequency);
    return df >= min_df.of(documents) && df <= max_df.of(documents);
  }
  void require_possible(uint64_t documents) const {
    if (documents == 0 || min_df.of(documents) <= max_df.of(documents)) return;
    throw Error(
        "no term can be in at least {:g} (--min-df) and at most {:g} (--max-df) of {} documents",
        min_df.of(documents), max_df.of(documents), documents);
  }
  bool operator==(const TermLimits&) const = default;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.min_df, self.max_df, self.max_features);
  }
};

}  // namespace thresher
