#pragma once

#include <span>

#include "engine/local_runner.h"
#include "hadoop/job_plan.h"
#include "hadoop/key_sample.h"

namespace thresher {

// Runs a map stage on the starts of a few splits, and samples the keys that it feeds to the next
// stage. It has no other effect, but shows an error in the options before any job is submitted.
// Throws NumbersNeeded as a task would.
KeySample rehearse(LocalRunner& runner, const MapStage& stage, Storage& storage,
                   const InputOptions& input, bool ids_matter, std::span<const Split> splits);

}  // namespace thresher
