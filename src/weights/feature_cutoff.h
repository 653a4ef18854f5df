#pragma once

#include <cstdint>
#include <map>

#include "engine/stage.h"
#include "weights/term_limits.h"

namespace thresher {

// Where --max-features ends the list of terms.
struct FeatureCutoff {
  uint64_t occurrences = 0;  // Terms with more are kept.
  // By task: how many of its slice's first terms with as many are kept too.
  std::map<uint64_t, uint64_t> ties;
};

// In these shuffles a term's count is its document frequency, and each payload is a varint: its
// occurrences in one batch.
uint64_t occurrences_of(const Group& term, Slice& slice);

// Finds the cutoff from each slice's histogram, without holding any terms.
FeatureCutoff find_feature_cutoff(Runner& runner, Shuffle& terms, const TermLimits& limits,
                                  uint64_t documents);

}  // namespace thresher
