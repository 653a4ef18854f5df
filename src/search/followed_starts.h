#pragma once

#include <cstdint>
#include <span>

namespace thresher {

// Keeps those of `starts` that, plus `distance`, are among `positions`. Both are as a
// PostingsCursor gives them: ascending, not empty, and with kPositionSlack numbers to spare.
std::span<uint32_t> keep_followed(std::span<uint32_t> starts, int32_t distance,
                                  std::span<uint32_t> positions);

}  // namespace thresher
