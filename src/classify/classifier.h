#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "classify/key_table.h"
#include "classify/stored_model.h"
#include "classify/weight_table.h"

namespace thresher {

// A model that is ready to label messages, through a Predictor for each thread. Immutable, and so
// thread-safe. Whatever its algorithm, it is linear in a message's features.
class Classifier {
 public:
  explicit Classifier(StoredModel model);
  // These verify the whole model, and throw Error with its name.
  static Classifier from_bytes(std::string_view file, std::string_view name);
  static Classifier open(const std::string& path);

  const ModelHeader& header() const { return header_; }
  const TrainOptions& options() const { return header_.options; }
  const Labels& labels() const { return header_.labels; }
  // From a feature's key to its row.
  const KeyTable& features() const { return features_; }

  // Adds the weights of `rows` to each label's sum.
  void add(std::span<const uint32_t> rows, std::span<double> sums) const {
    weights_->add(rows, sums.last(columns_));  // The first of two labels stays at zero.
  }
  // Turns the sums over all of a message's `rows` into scores, whose softmax is the labels'
  // probabilities.
  void score(size_t rows, std::span<double> sums) const;
  // What the weights of a message with that many rows are multiplied by.
  double scale(size_t rows) const { return header_.calibration ? length_scale(rows) : 1; }
  // Only differences between labels have a meaning.
  double weight(uint32_t row, size_t label) const {
    if (columns_ == 1) return label == 1 ? weights_->weight(row, 0) : 0;
    return weights_->weight(row, label);
  }

 private:
  ModelHeader header_;
  size_t columns_;
  KeyTable features_;
  std::unique_ptr<const WeightTable> weights_;
  std::vector<double> biases_;
  std::vector<double> priors_;  // The scores of a message without a known feature.
};

}  // namespace thresher
