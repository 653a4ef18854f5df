// Training's finish, in memory: the SVM, and the calibration of any model.
#pragma once

#include "classify/sample.h"
#include "classify/stored_model.h"
#include "engine/stage.h"

namespace thresher {

// Draws the sample, and numbers its features as fit_to_sample() expects.
Sample sample_for(Runner& runner, Shuffle& candidates, const StoredModel& model);

// `model` has its options, labels and counts. Adds the calibration; for an SVM, also puts weights
// in the place of the counts.
void fit_to_sample(Runner& runner, const Sample& sample, StoredModel& model);

}  // namespace thresher
