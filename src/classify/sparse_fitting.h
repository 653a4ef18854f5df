// The SVM for many labels. A label has weights only for the features that came with it most, and
// learns only from the messages for which it contends, so the work hardly grows with the labels.
#pragma once

#include "classify/sample.h"
#include "classify/stored_model.h"
#include "engine/stage.h"

namespace thresher {

// As fit_to_sample(), for counts that LabelRates::keep_greatest() has cut. The sample numbers the
// features as the model does.
void fit_sparse_svm(Runner& runner, const Sample& sample, StoredModel& model);

}  // namespace thresher
