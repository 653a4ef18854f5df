#pragma once

#include <cstdint>

#include "classify/classifier.h"
#include "classify/evaluation.h"
#include "engine/stage.h"

namespace thresher {

struct EvaluationOptions {
  DecisionOptions decision;
  bool for_report = false;  // Also gather the curves, mistakes and features.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.decision, self.for_report);
  }
};

// Labels the runner's input, whose records have labels, and adds the outcome to `evaluation`.
void evaluate(Runner& runner, const Classifier& classifier, const EvaluationOptions& options,
              Evaluation& evaluation);

}  // namespace thresher
