#include "keywords/image.h"

#include <algorithm>
#include <numeric>

namespace thresher {
namespace {

auto heavier_in(const WeightedBatch& batch) {
  return [weights = batch.weights()](uint32_t left, uint32_t right) {
    return weights[left] > weights[right] || (weights[left] == weights[right] && left < right);
  };
}

}  // namespace

void find_image(const WeightedBatch& batch, size_t document, size_t count,
                Buffer<uint32_t>& entries) {
  const uint32_t begin = batch.row_begins()[document];
  entries.resize(batch.row_begins()[document + 1] - begin);
  std::iota(entries.begin(), entries.end(), begin);
  if (entries.size() <= count) return;
  std::ranges::nth_element(entries, entries.begin() + count, heavier_in(batch));
  entries.resize(count);
}

void sort_image(const WeightedBatch& batch, Buffer<uint32_t>& entries) {
  std::ranges::sort(entries, heavier_in(batch));
}

}  // namespace thresher
