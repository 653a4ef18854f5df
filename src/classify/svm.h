#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "classify/sample.h"

namespace thresher {

// A label's models are fitted side by side, so that a feature is fetched once for them all. The
// model in lane n leaves out fold n, and that in the last lane nothing.
inline constexpr size_t kLanes = Sample::kFolds + 1;
inline constexpr size_t kFullLane = Sample::kFolds;
using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));

// A feature's value in the SVM is its Naive Bayes ratio. The weight here includes that factor, so
// that scoring only adds.
struct SvmFeature {
  Lanes weight;
  Lanes ratio;
};

// An example as one label's SVM sees it.
struct SvmExample {
  SvmExample(const Example& example, size_t label);

  std::span<const uint32_t> features() const { return {rows, size}; }

  const uint32_t* rows;
  uint32_t size;
  float signed_scale;  // Negative for the other labels.
  uint16_t fold;
};

inline void prefetch(std::span<const uint32_t> rows) {
  constexpr size_t kRowsInCacheLine = 16;
  for (size_t index = 0; index < rows.size() + kRowsInCacheLine; index += kRowsInCacheLine) {
    __builtin_prefetch(rows.data() + std::min(index, rows.size()));
  }
}

// Fits linear SVMs with squared hinge loss. The weights must start at zero. Returns the biases.
Lanes fit_svm(std::span<const SvmExample> examples, double cost, std::span<SvmFeature> features);

}  // namespace thresher
