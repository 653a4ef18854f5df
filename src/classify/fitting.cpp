#include "classify/fitting.h"

#include <algorithm>

#include "classify/bayes_weights.h"
#include "classify/svm.h"

namespace thresher {
namespace {

constexpr size_t kNoFold = Sample::kFolds;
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
        bayes_(options_, labels_),
        scores_(examples_.size() * columns_) {}

  void run(Runner& runner) {
    const bool svm = !options_.is_bayes();
    if (svm) {
      model_.weights.resize(model_.counts.size() * columns_);
      model_.biases.resize(columns_);
    }
    // The fits on all examples take longest, so they go first.
    const size_t folds = Sample::kFolds + (svm ? 1 : 0);
    const auto fit_one = [&](Task& task) {
      fit(task.number() % columns_, folds - 1 - (task.number() / columns_));
    };
    runner.for_each("fitting", columns_ * folds, fit_one, {});

    const Blend blend = fit_blend(options_.algorithm, examples_, scores_, priors_);
    model_.header.calibration = calibration_by(blend);
    if (!svm) return;
    runner.for_each("blending", columns_, [&](Task& task) { mix(task.number(), blend); }, {});
    model_.keys.append(model_.counts.keys());
    model_.counts = {};
  }

 private:
  // The Naive Bayes weights of all the input but the examples of `fold`.
  Buffer<SvmFeature> ratios(size_t column, size_t fold) const {
    const size_t label = label_of_column(column, labels_);
    const FeatureCounts& counts = model_.counts;
    // Counts past 32 bits are held there, which hardly changes their logarithms.
    struct Split {
      uint32_t own;
      uint32_t rest;
    };
    Buffer<Split> splits(counts.size());
    for (size_t row = 0; row < counts.size(); ++row) {
      uint64_t own = 0;
      uint64_t all = 0;
      for (const LabelCount entry : counts[row]) {
        all += entry.count;
        own += entry.label == label ? entry.count : 0;
      }
      splits[row] = {static_cast<uint32_t>(std::min<uint64_t>(own, UINT32_MAX)),
                     static_cast<uint32_t>(std::min<uint64_t>(all - own, UINT32_MAX))};
    }
    for (const Example& example : examples_) {
      if (example.fold != fold) continue;
      const auto side = example.label == label ? &Split::own : &Split::rest;
      for (const uint32_t row : example.rows) {
        uint32_t& count = splits[row].*side;
        count -= static_cast<uint32_t>(std::min<uint64_t>(count, example.copies));
      }
    }
    uint64_t own = 0;
    uint64_t rest = 0;
    size_t known = 0;
    for (const Split split : splits) {
      own += split.own;
      rest += split.rest;
      known += static_cast<size_t>((split.own | split.rest) != 0);
    }
    const double of_label = bayes_.of_label(own, rest, known);
    Buffer<SvmFeature> features(counts.size());
    for (size_t row = 0; row < counts.size(); ++row) {
      const Split split = splits[row];
      const auto ratio = static_cast<float>(bayes_.of_feature(split.own, split.rest) - of_label);
      // An unknown feature is marked by a negative zero, which adds nothing to any sum.
      features[row] = {.ratio = (split.own | split.rest) != 0 ? ratio : -0.0F};
    }
    return features;
  }

  void fit(size_t column, size_t fold) {
    Buffer<SvmFeature> features = ratios(column, fold);
    const bool svm = !options_.is_bayes();
    const double bias =
        svm ? fit_svm(examples_, label_of_column(column, labels_), fold, options_.cost, features)
            : 0;
    if (fold == kNoFold) {
      model_.biases[column] = static_cast<float>(bias);
      for (size_t row = 0; row < features.size(); ++row) {
        model_.weights[(row * columns_) + column] = features[row].weight;
      }
      return;
    }
    Buffer<uint8_t> alone;
    for (const FeatureKey key : model_.counts.keys()) alone.push_back(svm && stands_alone(key));
    for (size_t index = 0; index < examples_.size(); ++index) {
      if (examples_[index].fold != fold) continue;
      HeldOutScores sums{};
      size_t known = 0;
      for (const uint32_t row : examples_[index].rows) {
        const SvmFeature feature = features[row];
        sums.svm += feature.weight;
        sums.bayes += feature.ratio;
        sums.lone_bayes += feature.ratio * static_cast<float>(alone[row]);
        known += static_cast<size_t>(std::bit_cast<uint32_t>(feature.ratio) !=
                                     std::bit_cast<uint32_t>(-0.0F));
      }
      const auto scale = static_cast<float>(length_scale(known));
      scores_[(index * columns_) + column] = {(scale * sums.svm) + static_cast<float>(bias),
                                              scale * sums.bayes, scale * sums.lone_bayes};
    }
  }

  // All parts of the blend are linear, so they make one weight.
  void mix(size_t column, const Blend& blend) {
    const Buffer<SvmFeature> features = ratios(column, kNoFold);
    for (size_t row = 0; row < features.size(); ++row) {
      const bool alone = stands_alone(model_.counts.keys()[row]);
      const double bayes = blend.bayes + (alone ? blend.lone_bayes : 0);
      float& weight = model_.weights[(row * columns_) + column];
      weight = static_cast<float>((blend.svm * weight) + (bayes * features[row].ratio));
    }
    float& bias = model_.biases[column];
    bias = static_cast<float>(blend.of({.svm = bias}, priors_[column]));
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
  BayesWeights bayes_;
  Buffer<HeldOutScores> scores_;  // By example, then by column.
};

}  // namespace

void fit_to_sample(Runner& runner, const Sample& sample, StoredModel& model) {
  Fitter(sample, model).run(runner);
}

}  // namespace thresher
