// The SVM for many labels. A label has weights only for the features that came with it most, and
// learns only from the messages for which it contends, so the work hardly grows with the labels.
#pragma once

#include <memory>

#include "classify/stored_model.h"
#include "engine/stage.h"

namespace thresher {

// As fit_to_sample(), for counts that LabelRates::keep_greatest() has cut.
void fit_sparse_svm(Runner& runner, std::unique_ptr<Shuffle> candidates, StoredModel& model);

}  // namespace thresher
