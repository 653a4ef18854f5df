// Turns the scores of held-out messages into probabilities that come true as often as they say.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "classify/options.h"
#include "classify/sample.h"

namespace thresher {

// What a calibrated model multiplies the sum of a message's weights by. Features overlap, so twice
// as many are not twice the evidence.
inline double length_scale(size_t features) {
  const double eighth_root = std::sqrt(std::sqrt(std::sqrt(static_cast<double>(features + 1))));
  return 1 / (eighth_root * eighth_root * eighth_root);
}

// What a message scores for one column, by models that did not see it.
struct HeldOutScores {
  float svm;
  float bayes;
  float lone_bayes;  // Over the features that stand alone.
};

// A column's score is the sum of these times what they name.
struct Blend {
  double svm = 0;
  double bayes = 1;
  double lone_bayes = 0;
  double log_prior = 1;
  double constant = 0;  // Between two labels only.

  double of(const HeldOutScores& scores, double prior) const {
    return (svm * scores.svm) + (bayes * scores.bayes) + (lone_bayes * scores.lone_bayes) +
           (log_prior * prior) + constant;
  }

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.svm, self.bayes, self.lone_bayes, self.log_prior, self.constant);
  }
};

// The blend under which the examples' labels are most likely. `scores` has each example's columns
// in turn. With few examples, it stays near a usual one for the algorithm.
Blend fit_blend(Runner& runner, Algorithm algorithm, std::span<const Example> examples,
                std::span<const HeldOutScores> scores, std::span<const double> log_priors);

// Replaces the labels' scores with their probabilities. Returns the log of the sum of exponentials.
double softmax(std::span<double> scores);

// The log-odds of one label, from all labels' scores. Unlike its probability, it does not saturate.
double log_odds(std::span<const double> scores, size_t label);
inline double probability_of(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace thresher
