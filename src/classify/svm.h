#pragma once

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

// Fits linear SVMs with squared hinge loss that tell `label` from the others. The weights must
// start at zero. Returns the biases.
Lanes fit_svm(std::span<const Example> examples, size_t label, double cost,
              std::span<SvmFeature> features);

}  // namespace thresher
