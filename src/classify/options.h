#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "base/memory.h"
#include "base/names.h"
#include "text/analysis_options.h"

namespace thresher {

enum class Algorithm : uint8_t { kNbsvm, kMultinomial, kComplement };
inline constexpr auto kAlgorithms = std::to_array<Named<Algorithm>>({
    {"nbsvm", Algorithm::kNbsvm},
    {"nb", Algorithm::kMultinomial},
    {"cnb", Algorithm::kComplement},
});

// kAll adds pairs of words, runs of characters, symbols and the length, and reads any digit as 0.
enum class FeatureSet : uint8_t { kWords, kAll };
inline constexpr auto kFeatureSets = std::to_array<Named<FeatureSet>>({
    {"words", FeatureSet::kWords},
    {"all", FeatureSet::kAll},
});

enum class Selection : uint8_t {
  kNone,  // Under a limit, the features in most messages.
  kMultifactor,
  kTfidf,
  kChiSquared,
  kInformationGain,
  kMutualInformation,
};
inline constexpr auto kSelections = std::to_array<Named<Selection>>({
    {"none", Selection::kNone},
    {"multifactor", Selection::kMultifactor},
    {"tfidf", Selection::kTfidf},
    {"chi2", Selection::kChiSquared},
    {"ig", Selection::kInformationGain},
    {"mi", Selection::kMutualInformation},
});

// What TF-IDF, part of speech and length count for in Selection::kMultifactor.
struct Factors {
  double tfidf = 0.6;
  double part_of_speech = 0.25;
  double length = 0.15;

  bool operator==(const Factors&) const = default;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.tfidf, self.part_of_speech, self.length);
  }
};

// All that shapes a model, which stores it. What is unset follows from the algorithm.
struct TrainOptions {
  static constexpr uint32_t kUsualSelection = 20'000;
  static constexpr size_t kMostDenseLabels = 8;

  AnalysisOptions analysis;
  Algorithm algorithm = Algorithm::kNbsvm;
  std::optional<FeatureSet> features;
  bool undisguise = true;  // For the Unicode tokenizer only.
  Selection selection = Selection::kNone;
  std::optional<uint32_t> max_features;
  Factors factors;
  std::optional<double> smoothing;
  double cost = 0.5;  // Of the SVM's errors, against the size of its weights.
  std::optional<bool> calibrate;
  uint64_t sample_size = 32 * kMiB;  // The memory for the SVM's and the calibration's messages.
  std::string positive;              // Empty: "spam" or "1", if there is such a label.
  std::optional<double> max_false_positive_rate;

  bool is_bayes() const { return algorithm != Algorithm::kNbsvm; }
  // Naive Bayes counts a feature each time it occurs; the SVM, once a message.
  bool counts_repeats() const { return is_bayes(); }
  FeatureSet feature_set() const {
    return features.value_or(is_bayes() ? FeatureSet::kWords : FeatureSet::kAll);
  }
  double smoothing_count() const { return smoothing.value_or(is_bayes() ? 1 : 0.1); }
  bool calibrates() const { return calibrate.value_or(!is_bayes() || max_false_positive_rate); }
  // Whether a label has weights for some features only: see sparse_fitting.h.
  bool is_sparse(size_t labels) const { return !is_bayes() && labels > kMostDenseLabels; }
  bool selects() const { return selection != Selection::kNone || max_features; }

  // Throws Error for a value out of range, or values that contradict each other.
  void validate() const;

  bool operator==(const TrainOptions&) const = default;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.analysis, self.algorithm, self.features, self.undisguise, self.selection,
            self.max_features, self.factors, self.smoothing, self.cost, self.calibrate,
            self.sample_size, self.positive, self.max_false_positive_rate);
  }
};

// When a message gets the positive label. Set one at most; with neither, the model decides.
struct DecisionOptions {
  std::optional<double> threshold;  // That the label's probability must exceed.
  std::optional<double> max_false_positive_rate;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.threshold, self.max_false_positive_rate);
  }
};

}  // namespace thresher
