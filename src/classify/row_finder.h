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

  // Begins a message.
  void start() {
    if (++stamp_ == 0) seen_.assign(seen_.size(), stamp_++);
  }

  // The rows of the known keys, in their order; each once in a message unless `repeats`. Valid
  // until the next call.
  std::span<const uint32_t> find(std::span<const FeatureKey> keys) {
    rows_.resize(keys.size());
    table_.find(keys, rows_.data());
    if (!repeats_) blank_repeats();
    uint32_t* kept = rows_.data();
    for (const uint32_t row : rows_) {
      *kept = row;
      kept += static_cast<int>(row != KeyTable::kAbsent);
    }
    return {rows_.data(), kept};
  }

 private:
  void blank_repeats() {
    const uint8_t stamp = stamp_;
    uint8_t* const seen = seen_.data();
    // Shifted by one, so that KeyTable::kAbsent wraps around to a place of its own.
    for (uint32_t& row : rows_)
      row |= std::exchange(seen[row + 1], stamp) == stamp ? KeyTable::kAbsent : 0;
  }

  const KeyTable& table_;
  bool repeats_;
  Buffer<uint8_t> seen_;  // The stamp of the last message that had each row.
  uint8_t stamp_ = 0;
  Buffer<uint32_t> rows_;
};

}  // namespace thresher
