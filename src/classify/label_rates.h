// Naive Bayes for a sparse model, which keeps each feature's counts for a few labels only.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "classify/feature_counts.h"
#include "classify/options.h"

namespace thresher {

// What a label's rate of a feature is measured against.
struct Background {
  float usual;  // Smooths the rates. By default it is the rate over all labels.
  // No label that was dropped has a greater rate. Weights fall to zero here, so that being kept or
  // dropped tells nothing of a held-out message's label.
  float floor;

  float weight(float rate) const {
    return rate > floor ? std::log((rate + usual) / (floor + usual)) : 0;
  }
};

// A rate is the share of a label's messages that have a feature. Thread-safe.
class LabelRates {
 public:
  LabelRates(const Labels& labels, const TrainOptions& options);

  // What a label's counts are divided by: a little more than its messages, so that a label with
  // only one or two does not lead for every feature that they have.
  float size(size_t label) const { return sizes_[label]; }

  // Leaves the few labels with the greatest rates, and then the sum of any others under a label
  // past the last.
  void keep_greatest(FeatureKey key, Buffer<LabelCount>& counts) const;
  // These take what that leaves.
  std::span<const LabelCount> kept(std::span<const LabelCount> counts) const {
    return counts.first(counts.size() - (counts.back().label == sizes_.size() ? 1 : 0));
  }
  Background background(std::span<const LabelCount> counts) const;
  // The usual rate of a feature that so many messages have.
  float usual(uint64_t messages) const { return static_cast<float>(messages) * smoothing_; }

 private:
  float rate(LabelCount entry) const {
    return static_cast<float>(entry.count) / sizes_[entry.label];
  }

  float smoothing_;  // What each message adds to a usual rate.
  std::vector<float> sizes_;
};

}  // namespace thresher
