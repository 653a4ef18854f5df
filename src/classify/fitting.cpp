#include "classify/fitting.h"

#include <algorithm>

#include "classify/fold_ratios.h"

namespace thresher {
namespace {

constexpr size_t kMostFalseAlarms = 4096;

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
        scores_(examples_.size() * columns_) {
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
    const Blend blend = fit_blend(runner, options_.algorithm, examples_, scores_, priors_);
    model_.header.calibration = calibration_by(blend);
    if (!svm) return;
    mix(blend);
    model_.keys.append(model_.counts.keys());
    model_.counts = {};
  }

 private:
  void fit(size_t column) {
    const size_t label = label_of_column(column, labels_);
    Buffer<SvmFeature> features = ratios_.of(label);
    Lanes bias{};
    if (!options_.is_bayes()) {
      bias = fit_svm(examples_, label, options_.cost, features);
      model_.biases[column] = bias[kFullLane];
      for (size_t row = 0; row < rows_.size(); ++row) {
        model_.weights[(row * columns_) + column] = features[rows_[row]].weight[kFullLane];
      }
    }
    for (size_t index = 0; index < examples_.size(); ++index) {
      scores_[(index * columns_) + column] = score(examples_[index], features, bias);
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
      sums.svm += features[row].weight[lane];
      sums.bayes += ratio;
      const auto bits = std::bit_cast<uint32_t>(ratio);
      sums.lone_bayes += std::bit_cast<float>(bits & -static_cast<uint32_t>(alone_[row]));
      known += static_cast<size_t>(bits != std::bit_cast<uint32_t>(-0.0F));
    }
    const auto scale = static_cast<float>(length_scale(known));
    return {(scale * sums.svm) + bias[lane], scale * sums.bayes, scale * sums.lone_bayes};
  }

  // All parts of the blend are linear, so they make one weight.
  void mix(const Blend& blend) {
    const BayesWeights weights(options_, labels_);
    const std::vector<double> parts = weights.of_columns(model_.counts);
    std::vector<double> ratios(columns_);
    for (size_t row = 0; row < rows_.size(); ++row) {
      const bool alone = stands_alone(model_.counts.keys()[row]);
      const double bayes = blend.bayes + (alone ? blend.lone_bayes : 0);
      weights.of_row(model_.counts[row], parts, ratios);
      for (size_t column = 0; column < columns_; ++column) {
        float& weight = model_.weights[(row * columns_) + column];
        weight = static_cast<float>((blend.svm * weight) + (bayes * ratios[column]));
      }
    }
    for (size_t column = 0; column < columns_; ++column) {
      float& bias = model_.biases[column];
      bias = static_cast<float>(blend.of({.svm = bias}, priors_[column]));
    }
  }

  Calibration calibration_by(const Blend& blend) const {
    Calibration calibration{.blend = blend, .messages = examples_.size()};
    const std::optional<size_t> positive = model_.header.positive();
    if (!positive) return calibration;
    Buffer<float> alarms;
    std::vector<double> scores(labels_);
    for (size_t index = 0; index < examples_.size(); ++index) {
      if (examples_[index].label == *positive) continue;
      for (size_t column = 0; column < columns_; ++column) {
        scores[label_of_column(column, labels_)] =
            blend.of(scores_[(index * columns_) + column], priors_[column]);
      }
      alarms.push_back(static_cast<float>(log_odds(scores, *positive)));
    }
    calibration.negatives = alarms.size();
    float* const end = alarms.begin() + std::min(alarms.size(), kMostFalseAlarms);
    std::nth_element(alarms.begin(), end, alarms.end(), std::greater());
    std::sort(alarms.begin(), end, std::greater());
    calibration.false_alarms.assign(alarms.begin(), end);
    return calibration;
  }

  std::span<const Example> examples_;
  StoredModel& model_;
  const TrainOptions& options_;
  size_t labels_;
  size_t columns_;
  std::vector<double> priors_;
  Buffer<uint32_t> rows_;  // In the sample, of the model's features.
  FoldRatios ratios_;
  Buffer<bool> alone_;            // By row of the sample.
  Buffer<HeldOutScores> scores_;  // By example, then by column.
};

}  // namespace

Buffer<FeatureKey> keys_for_sample(const FeatureCounts& counts) {
  const Buffer<uint32_t> rows = sample_rows(counts);
  Buffer<FeatureKey> keys(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) keys[rows[row]] = counts.keys()[row];
  return keys;
}

void fit_to_sample(Runner& runner, const Sample& sample, StoredModel& model) {
  Fitter(sample, model).run(runner);
}

}  // namespace thresher
