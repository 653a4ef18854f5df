#pragma once

#include <cstdint>

#include "classify/evaluating.h"

namespace thresher {

// Deals the runner's input into folds by a hash of each text, so that equal texts share one, and
// labels each fold with a model of the others. The input is read once.
Evaluation cross_validate(Runner& runner, uint32_t folds, const TrainOptions& training,
                          const EvaluationOptions& options);

}  // namespace thresher
