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
    rows_.clear();
    if (++stamp_ == 0) seen_.assign(seen_.size(), stamp_++);
  }

  void add(std::span<const FeatureKey> keys) {
    const std::span<uint32_t> added(rows_.extend(keys.size()), keys.size());
    table_.find(keys, added.data());
    if (!repeats_) blank_repeats(added);
    uint32_t* kept = added.data();
    for (const uint32_t row : added) {
      *kept = row;
      kept += static_cast<int>(row != KeyTable::kAbsent);
    }
    rows_.truncate(kept);
  }

  // Of the message's known keys, in their order; each once unless `repeats`.
  std::span<const uint32_t> rows() const { return rows_; }

 private:
  void blank_repeats(std::span<uint32_t> rows) {
    const uint8_t stamp = stamp_;
    uint8_t* const seen = seen_.data();
    // Shifted by one, so that KeyTable::kAbsent wraps around to a place of its own.
    for (uint32_t& row : rows)
      row |= std::exchange(seen[row + 1], stamp) == stamp ? KeyTable::kAbsent : 0;
  }

  const KeyTable& table_;
  bool repeats_;
  Buffer<uint8_t> seen_;  // The stamp of the last message that had each row.
  uint8_t stamp_ = 0;
  Buffer<uint32_t> rows_;
};

}  // namespace thresher
