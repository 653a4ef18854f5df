// Training's one pass over the input.
#pragma once

#include <memory>

#include "base/error.h"
#include "classify/feature_counts.h"
#include "classify/options.h"
#include "engine/stage.h"

namespace thresher {

// The labels are so many that some other column must have been taken for them.
class TooManyLabels : public Error {
 public:
  using Error::Error;
};

struct CountedMessages {
  Labels labels;
  std::unique_ptr<Shuffle> tallies;     // For TallyReader.
  std::unique_ptr<Shuffle> candidates;  // For draw_sample; empty unless `sample`.
};

// Counts the features of the runner's input under each label. Throws TooManyLabels.
CountedMessages count_messages(Runner& runner, const TrainOptions& options, bool sample);

}  // namespace thresher
