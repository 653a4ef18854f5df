// A classifier as it is trained and stored. docs/formats.md describes the file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/framed_file.h"
#include "classify/calibration.h"
#include "classify/feature_counts.h"
#include "classify/options.h"

namespace thresher {

inline constexpr FileKind kClassifierFile = {"THRCLASS", 1, "classifier"};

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

// All of a model but its features.
struct ModelHeader {
  TrainOptions options;
  Labels labels;
  std::optional<Calibration> calibration;

  // The label that options.positive names, or else "spam" or "1".
  std::optional<size_t> positive() const;
  // Empty if there is none.
  std::string_view positive_name() const;

  // The log-odds that the positive label must exceed; none if the likeliest label simply wins.
  // Throws Error if the model cannot do what `decision` asks.
  std::optional<double> threshold(const DecisionOptions& decision) const;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.options, self.labels, self.calibration);
  }
};

struct StoredModel {
  ModelHeader header;
  FeatureCounts counts;  // Naive Bayes has only these.
  // The SVM has only these.
  Buffer<FeatureKey> keys;
  Buffer<float> biases;   // By column.
  Buffer<float> weights;  // By feature, then by column.

  size_t features() const { return counts.size() + keys.size(); }

  void write(Sink& out) const;
  // Verifies all of `file`. Throws Error, or DamagedData, with `name` in the message.
  static StoredModel read(std::string_view file, std::string_view name);
};

}  // namespace thresher
