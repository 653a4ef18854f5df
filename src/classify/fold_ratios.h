#pragma once

#include <cstdint>
#include <span>

#include "classify/bayes_weights.h"
#include "classify/stored_model.h"
#include "classify/svm.h"

namespace thresher {

// Counts past 32 bits are held there, which hardly changes their logarithms.
using LaneCounts = uint32_t __attribute__((vector_size(sizeof(Lanes))));

// For each row of `counts`, its row in a sample. The common features come first there, so that they
// share the cache.
Buffer<uint32_t> sample_rows(const FeatureCounts& counts);

// The Naive Bayes weights of a model, in each lane without the sampled examples of its fold.
// Thread-safe.
class FoldRatios {
 public:
  // Keeps references. `rows` is what sample_rows() gives for the model's counts.
  FoldRatios(const StoredModel& model, std::span<const Example> examples,
             std::span<const uint32_t> rows);

  // By row of the sample, and with weights of zero. A feature that a lane does not know has a
  // negative zero there, which adds nothing to any sum.
  Buffer<SvmFeature> of(size_t label) const;

 private:
  const FeatureCounts& counts_;
  std::span<const Example> examples_;
  std::span<const uint32_t> rows_;
  BayesWeights bayes_;
  Buffer<LaneCounts> totals_;  // Over all labels.
};

}  // namespace thresher
