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
#include "classify/sparse_weights.h"

namespace thresher {

inline constexpr FileKind kClassifierFile = {"THRCLASS", 2, "classifier"};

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
  SparseWeights sparse;   // In the place of `weights`.

  bool is_sparse() const { return !sparse.starts.empty(); }
  size_t features() const { return counts.size() + keys.size(); }

  void write(Sink& out) const;
  // Verifies all of `file`. Throws Error, or DamagedData, with `name` in the message.
  static StoredModel read(std::string_view file, std::string_view name);
};

}  // namespace thresher
