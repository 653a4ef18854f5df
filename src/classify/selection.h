#pragma once

#include "classify/counting.h"
#include "classify/feature_counts.h"
#include "classify/options.h"
#include "engine/stage.h"

namespace thresher {

// Sums the tallies, and keeps the features that `options` asks for. Of those that score the same,
// the ones with the least keys are kept. Those left out never have to fit in memory.
FeatureCounts select_features(Runner& runner, const CountedMessages& counted,
                              const TrainOptions& options);

}  // namespace thresher
