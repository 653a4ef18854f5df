#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "classify/feature_counts.h"
#include "engine/stage.h"

namespace thresher {

struct ModelLimits {
  size_t features = UINT32_MAX;
  size_t entries = UINT32_MAX;  // See FeatureCounts::entries().
};

// Keeps the best of a stream of features, each an f32 score and then what put_feature() writes, and
// holds half as much again at most. Of those that score the same, it keeps the first.
class BestFeatures final : public Findings {
 public:
  BestFeatures(ModelLimits limits, size_t labels) : limits_(limits), labels_(labels) {}

  void write(std::string_view bytes) override;
  // What it can come to hold; zero if its features have no limit.
  size_t most_memory() const;
  // What it would hold at the end of the stream.
  uint64_t foreseen_memory() const;
  FeatureCounts finish() &&;

 private:
  size_t number_that_fit() const;
  void trim();

  ModelLimits limits_;
  size_t labels_;
  float floor_ = -std::numeric_limits<float>::infinity();
  FeatureCounts counts_;
  Buffer<float> scores_;
};

}  // namespace thresher
