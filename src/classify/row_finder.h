#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "classify/feature_key.h"
#include "classify/key_table.h"

namespace thresher {

// Finds which of a model's features a message has. One for each thread.
class RowFinder {
 public:
  RowFinder(const KeyTable& table, bool repeats)
      : table_(table), repeats_(repeats), seen_(repeats ? 0 : table.size() + 1, 0) {}

  // The rows of the known keys, in their order; each once unless `repeats`. Valid until the next
  // call.
  std::span<const uint32_t> find(std::span<const FeatureKey> keys) {
    rows_.resize(keys.size());
    table_.find(keys, rows_.data());
    uint32_t* kept = rows_.data();
    if (repeats_) {
      for (const uint32_t row : rows_) {
        *kept = row;
        kept += static_cast<int>(row != KeyTable::kAbsent);
      }
      return {rows_.data(), kept};
    }
    if (++stamp_ == 0) seen_.assign(seen_.size(), stamp_++);
    // Shifted by one, so that KeyTable::kAbsent wraps around to a place that counts as seen.
    uint16_t* const seen = seen_.data();
    seen[0] = stamp_;
    for (const uint32_t row : rows_) {
      *kept = row;
      kept += static_cast<int>(std::exchange(seen[row + 1], stamp_) != stamp_);
    }
    return {rows_.data(), kept};
  }

 private:
  const KeyTable& table_;
  bool repeats_;
  Buffer<uint16_t> seen_;  // The stamp of the last message that had each row.
  uint16_t stamp_ = 0;
  Buffer<uint32_t> rows_;
};

}  // namespace thresher
