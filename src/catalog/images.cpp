#include "catalog/images.h"

#include <algorithm>
#include <cmath>

#include "keywords/image.h"

namespace thresher {

void Images::add_document(const WeightedBatch& batch, size_t document) {
  find_image(batch, document, kTerms, entries_);
  if (entries_.size() == kTerms) std::ranges::sort(entries_);  // Sums need a fixed order.
  double square = 0;
  for (const uint32_t entry : entries_) square += batch.weights()[entry] * batch.weights()[entry];
  const double scale = 1 / std::sqrt(square);
  for (const uint32_t entry : entries_) {
    add({static_cast<uint32_t>(batch.columns()[batch.ranks()[entry]]),
         static_cast<float>(batch.weights()[entry] * scale)});
  }
  end_image();
}

}  // namespace thresher
