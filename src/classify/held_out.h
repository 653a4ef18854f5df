#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/buffer.h"

namespace thresher {

// What a message scores for one column, by models that did not see it.
struct HeldOutScores {
  float svm;
  float bayes;
  float lone_bayes;  // Over the features that stand alone.

  // Adds a feature's two weights. It takes no branch, since `alone` is hard to foresee.
  void add(float weight, float ratio, bool alone) {
    svm += weight;
    bayes += ratio;
    lone_bayes +=
        std::bit_cast<float>(std::bit_cast<uint32_t>(ratio) & -static_cast<uint32_t>(alone));
  }
  // Turns the sums into scores.
  HeldOutScores scaled(float scale, float svm_bias) const {
    return {(scale * svm) + svm_bias, scale * bayes, scale * lone_bayes};
  }
};

// The scores of a sample. Each example has `width` places: one for every column, or else one for
// each of its contenders (contenders.h).
struct HeldOut {
  size_t width = 0;
  Buffer<HeldOutScores> scores;  // By example, then by place.
  Buffer<uint16_t> contenders;   // Likewise; empty if places are columns.
  // The last places hold labels drawn at random, each of which stands for exp(log_weight) labels.
  size_t drawn = 0;
  double log_weight = 0;

  size_t column(size_t example, size_t place) const {
    return contenders.empty() ? place : contenders[(example * width) + place];
  }
  // `column` is one of the example's.
  size_t place_of(size_t example, size_t column) const {
    if (contenders.empty()) return column;
    const uint16_t* const first = contenders.data() + (example * width);
    return static_cast<size_t>(std::find(first, first + width, column) - first);
  }
  // What to add to a place's score for a softmax over the places to estimate that over all labels.
  double offset(size_t place) const { return place + drawn < width ? 0 : log_weight; }
};

}  // namespace thresher
