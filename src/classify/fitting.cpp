#include "classify/fitting.h"

#include <algorithm>

#include "classify/fold_ratios.h"
#include "classify/sparse_fitting.h"

namespace thresher {
namespace {

class Fitter {
 public:
  Fitter(const Sample& sample, StoredModel& model)
      : examples_(sample.examples),
        model_(model),
        options_(model.header.options),
        labels_(model.header.labels.size()),
        columns_(columns_for(labels_)),
        priors_(log_priors(model.header.labels)),
        rows_(sample_rows(model.counts)),
        ratios_(model, examples_, rows_),
        alone_(rows_.size()),
        held_out_{.width = columns_, .scores = Buffer<HeldOutScores>(examples_.size() * columns_)} {
    for (size_t row = 0; row < rows_.size(); ++row) {
      alone_[rows_[row]] = !options_.is_bayes() && stands_alone(model.counts.keys()[row]);
    }
  }

  void run(Runner& runner) {
    const bool svm = !options_.is_bayes();
    if (svm) {
      model_.weights.resize(rows_.size() * columns_);
      model_.biases.resize(columns_);
    }
    runner.for_each("fitting", columns_, [&](Task& task) { fit(task.number()); }, {});
    model_.header.calibration = calibrate(runner, model_.header, examples_, held_out_);
    if (!svm) return;
    mix(model_.header.calibration->blend);
    model_.keys.append(model_.counts.keys());
    model_.counts = {};
  }

 private:
  void fit(size_t column) {
    const size_t label = label_of_column(column, labels_);
    Buffer<SvmFeature> features = ratios_.of(label);
    Lanes bias{};
    if (!options_.is_bayes()) {
      Buffer<SvmExample> own;
      own.reserve(examples_.size());
      for (const Example& example : examples_) own.push_back({example, label});
      bias = fit_svm(own, options_.cost, features);
      model_.biases[column] = bias[kFullLane];
      for (size_t row = 0; row < rows_.size(); ++row) {
        model_.weights[(row * columns_) + column] = features[rows_[row]].weight[kFullLane];
      }
    }
    for (size_t index = 0; index < examples_.size(); ++index) {
      held_out_.scores[(index * columns_) + column] = score(examples_[index], features, bias);
    }
  }

  // By the lane that has left the example out.
  HeldOutScores score(const Example& example, std::span<const SvmFeature> features,
                      Lanes bias) const {
    const size_t lane = example.fold;
    HeldOutScores sums{};
    size_t known = 0;
    for (const uint32_t row : example.rows) {
      const float ratio = features[row].ratio[lane];
      sums.add(features[row].weight[lane], ratio, alone_[row]);
      known +=
          static_cast<size_t>(std::bit_cast<uint32_t>(ratio) != std::bit_cast<uint32_t>(-0.0F));
    }
    return sums.scaled(static_cast<float>(length_scale(known)), bias[lane]);
  }

  // All parts of the blend are linear, so they make one weight.
  void mix(const Blend& blend) {
    const BayesWeights weights(options_, labels_);
    const std::vector<double> parts = weights.of_columns(model_.counts);
    std::vector<double> ratios(columns_);
    for (size_t row = 0; row < rows_.size(); ++row) {
      const bool alone = stands_alone(model_.counts.keys()[row]);
      weights.of_row(model_.counts[row], parts, ratios);
      for (size_t column = 0; column < columns_; ++column) {
        float& weight = model_.weights[(row * columns_) + column];
        weight = blend.weight(weight, ratios[column], alone);
      }
    }
    for (size_t column = 0; column < columns_; ++column) {
      float& bias = model_.biases[column];
      bias = static_cast<float>(blend.of({.svm = bias}, priors_[column]));
    }
  }

  std::span<const Example> examples_;
  StoredModel& model_;
  const TrainOptions& options_;
  size_t labels_;
  size_t columns_;
  std::vector<double> priors_;
  Buffer<uint32_t> rows_;  // In the sample, of the model's features.
  FoldRatios ratios_;
  Buffer<bool> alone_;  // By row of the sample.
  HeldOut held_out_;
};

KeyTable features_for_sample(const FeatureCounts& counts) {
  const Buffer<uint32_t> rows = sample_rows(counts);
  Buffer<FeatureKey> keys(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) keys[rows[row]] = counts.keys()[row];
  return KeyTable(keys);
}

}  // namespace

void fit_to_sample(Runner& runner, std::unique_ptr<Shuffle> candidates, StoredModel& model) {
  const ModelHeader& header = model.header;
  if (header.options.is_sparse(header.labels.size())) {
    fit_sparse_svm(runner, std::move(candidates), model);
    return;
  }
  const Sample sample = draw_sample(runner, std::move(candidates), header.options, header.labels,
                                    features_for_sample(model.counts));
  Fitter(sample, model).run(runner);
}

}  // namespace thresher
