#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"

namespace thresher {

// For each feature, a weight for a few of the labels. The others have zero. Stored as it is.
struct SparseWeights {
  struct [[gnu::packed]] Entry {
    uint16_t label;
    float weight;
  };

  // In order of label.
  std::span<const Entry> operator[](size_t row) const {
    return {entries.data() + starts[row], entries.data() + starts[row + 1]};
  }

  // Adds the weights of `rows` to their labels' sums.
  void add(std::span<const uint32_t> rows, std::span<double> sums) const {
    for (const uint32_t row : rows) __builtin_prefetch(entries.data() + starts[row]);
    for (const uint32_t row : rows) {
      for (const Entry& entry : (*this)[row]) sums[entry.label] += entry.weight;
    }
  }

  Buffer<uint32_t> starts;  // Of each row's entries, and then the end of the last.
  Buffer<Entry> entries;
};

}  // namespace thresher
