#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "classify/sample.h"

namespace thresher {

// A feature's value in the SVM is its Naive Bayes ratio. The weight here includes that factor, so
// that scoring only adds.
struct SvmFeature {
  float weight;
  float ratio;
};

// Fits a linear SVM with squared hinge loss that tells `label` from the others, on the examples
// outside `held_out_fold`. The weights must start at zero. Returns the bias.
double fit_svm(std::span<const Example> examples, size_t label, size_t held_out_fold, double cost,
               std::span<SvmFeature> features);

}  // namespace thresher
