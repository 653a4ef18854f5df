#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "classify/stored_model.h"

namespace thresher {

// A model's weight for each of its rows and columns. Immutable, and so thread-safe.
class WeightTable {
 public:
  virtual ~WeightTable() = default;

  virtual double weight(uint32_t row, size_t column) const = 0;
  // Sets each column's sum over `rows`.
  virtual void sum(std::span<const uint32_t> rows, std::span<double> sums) const = 0;
};

// An SVM's weights are moved out of `model`.
std::unique_ptr<const WeightTable> take_weight_table(StoredModel& model);
// The bytes that it takes beyond the model's.
uint64_t weight_table_memory(const StoredModel& model);

}  // namespace thresher
