#pragma once

#include <array>
#include <cstdint>

#include "index/postings_format.h"
#include "index/stored_bytes.h"

namespace thresher {

// A bit for each posting of a block.
using BlockMask = std::array<uint64_t, kBlockSize / 64>;

// Tells, without a division, whether a posting may reach a score.
struct CountFilter {
  float base;
  float per_length;
  float per_count;

  bool passes(uint32_t count, uint32_t length) const {
    return base + (per_length * static_cast<float>(static_cast<int32_t>(length))) <=
           per_count * static_cast<float>(static_cast<int32_t>(count));
  }

  // The postings from `begin` up to `end` that pass, in a block as a PostingsCursor decodes it.
  BlockMask passing(const uint32_t* documents, const uint32_t* count_sums, size_t begin, size_t end,
                    StoredArray<uint32_t> lengths) const;
};

}  // namespace thresher
