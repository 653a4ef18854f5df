#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "classify/stored_model.h"

namespace thresher {

// A model's weight for each of its rows and columns, but for an amount that a row's columns share.
// Immutable, and so thread-safe.
class WeightTable {
 public:
  virtual ~WeightTable() = default;

  virtual double weight(uint32_t row, size_t column) const = 0;
  // Adds the weights of `rows` to each column's sum.
  virtual void add(std::span<const uint32_t> rows, std::span<double> sums) const = 0;
};

// May move the weights or counts out of `model`.
std::unique_ptr<const WeightTable> take_weight_table(StoredModel& model);
// The bytes that it takes beyond the model's.
uint64_t weight_table_memory(const StoredModel& model);

}  // namespace thresher
