// Training's finish, in memory: the SVM, and the calibration of any model.
#pragma once

#include <memory>

#include "classify/stored_model.h"
#include "engine/stage.h"

namespace thresher {

// `model` has its options, labels and counts, and `candidates` is for draw_sample(). Adds the
// calibration; for an SVM, also puts weights in the place of the counts.
void fit_to_sample(Runner& runner, std::unique_ptr<Shuffle> candidates, StoredModel& model);

}  // namespace thresher
