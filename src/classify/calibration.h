// Turns the scores of held-out messages into probabilities that come true as often as they say.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "classify/held_out.h"
#include "classify/options.h"
#include "classify/sample.h"

namespace thresher {

// What a calibrated model multiplies the sum of a message's weights by. Features overlap, so twice
// as many are not twice the evidence.
inline double length_scale(size_t features) {
  const double eighth_root = std::sqrt(std::sqrt(std::sqrt(static_cast<double>(features + 1))));
  return 1 / (eighth_root * eighth_root * eighth_root);
}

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
  // A feature's one weight, from those that it has in the SVM and in Naive Bayes.
  float weight(float in_svm, double in_bayes, bool alone) const {
    return static_cast<float>((svm * in_svm) + ((bayes + (alone ? lone_bayes : 0)) * in_bayes));
  }

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.svm, self.bayes, self.lone_bayes, self.log_prior, self.constant);
  }
};

// What the held-out folds showed.
struct Calibration {
  Blend blend;
  uint64_t messages = 0;   // In the sample.
  uint64_t negatives = 0;  // Those of them that have a label other than the positive one.
  // The highest log-odds of the positive label among those, highest first.
  std::vector<float> false_alarms;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.blend, self.messages, self.negatives, self.false_alarms);
  }
};

struct ModelHeader;

// Finds the blend under which the examples' labels are most likely. With few examples, it stays
// near a usual one for the algorithm.
Calibration calibrate(Runner& runner, const ModelHeader& header, std::span<const Example> examples,
                      const HeldOut& held_out);

// Replaces the labels' scores with their probabilities. Returns the log of the sum of exponentials.
double softmax(std::span<double> scores);

// The log-odds of one label, from all labels' scores. Unlike its probability, it does not saturate.
double log_odds(std::span<const double> scores, size_t label);
inline double probability_of(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace thresher
