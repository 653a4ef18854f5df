// Among many labels, few could be taken for a message's own. Only those need to learn from it.
#pragma once

#include <span>

#include "classify/held_out.h"
#include "classify/sample.h"
#include "classify/stored_model.h"
#include "engine/stage.h"

namespace thresher {

inline constexpr size_t kContenders = 12;

// Gives each example its own label, the positive one, those that `bayes` ranks highest, and a few
// drawn from the rest. The scores are left to be filled in.
HeldOut choose_contenders(Runner& runner, std::span<const Example> examples,
                          const ModelHeader& header, const SparseWeights& bayes);

}  // namespace thresher
