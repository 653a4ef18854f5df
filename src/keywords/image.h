// A document's image is its heaviest terms.
#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "weights/weighted_batch.h"

namespace thresher {

// Sets `entries` to the `count` heaviest of a document's entries in `batch`, in no order. Among
// equals, the first terms in byte order are taken.
void find_image(const WeightedBatch& batch, size_t document, size_t count,
                Buffer<uint32_t>& entries);

// Puts them in that order.
void sort_image(const WeightedBatch& batch, Buffer<uint32_t>& entries);

}  // namespace thresher
