#include "classify/classifier.h"

#include <algorithm>

#include "base/file.h"
#include "base/units.h"
#include "classify/bayes_weights.h"
#include "formats/faults.h"

namespace thresher {

Classifier::Classifier(const StoredModel& model)
    : header_(model.header),
      columns_(columns_for(labels().size())),
      features_(options().is_bayes() ? model.counts.keys() : std::span(model.keys)),
      weights_(model.features() * columns_),
      priors_(log_priors(labels())) {
  if (options().is_bayes()) {
    weigh_counts(model.counts);
  } else {
    std::ranges::copy(model.weights, weights_.begin());
    biases_.assign(model.biases.begin(), model.biases.end());
  }
}

Classifier Classifier::from_bytes(std::string_view file, std::string_view name) {
  return Classifier(StoredModel::read(file, name));
}

Classifier Classifier::open(const std::string& path) {
  const StoredModel model = StoredModel::read(view(read_file(path)), path);
  return Classifier(model);
}

void Classifier::weigh_counts(const FeatureCounts& counts) {
  const size_t label_count = labels().size();
  const Blend blend = header_.calibration ? header_.calibration->blend : Blend();
  if (!header_.calibration && options().algorithm == Algorithm::kComplement) {
    std::ranges::fill(priors_, 0);
  }
  for (const double prior : priors_) biases_.push_back(blend.of({}, prior));

  std::vector<uint64_t> own(label_count);
  uint64_t all = 0;
  for (size_t row = 0; row < counts.size(); ++row) {
    for (const LabelCount entry : counts[row]) {
      own[entry.label] += entry.count;
      all += entry.count;
    }
  }
  const BayesWeights bayes(options(), label_count);
  std::vector<double> of_label;
  for (size_t column = 0; column < columns_; ++column) {
    const uint64_t sum = own[label_of_column(column, label_count)];
    of_label.push_back(bayes.of_label(sum, all - sum, counts.size()));
  }
  std::ranges::fill(own, 0);
  double* weight = weights_.data();
  for (size_t row = 0; row < counts.size(); ++row) {
    all = 0;
    for (const LabelCount entry : counts[row]) all += own[entry.label] = entry.count;
    for (size_t column = 0; column < columns_; ++column) {
      const uint64_t count = std::exchange(own[label_of_column(column, label_count)], 0);
      *weight++ = blend.bayes * (bayes.of_feature(count, all - count) - of_label[column]);
    }
  }
}

void Classifier::score(std::span<const uint32_t> rows, std::span<double> scores) const {
  const std::vector<double>& base = rows.empty() ? priors_ : biases_;
  const double factor = scale(rows.size());
  if (columns_ == 1) {
    double sum = 0;
    for (const uint32_t row : rows) sum += weights_[row];
    scores[0] = 0;
    scores[1] = base[0] + (factor * sum);
    return;
  }
  std::ranges::fill(scores, 0);
  for (const uint32_t row : rows) {
    const double* const weights = weights_.data() + (row * columns_);
    for (size_t label = 0; label < columns_; ++label) scores[label] += weights[label];
  }
  for (size_t label = 0; label < columns_; ++label) {
    scores[label] = base[label] + (factor * scores[label]);
  }
}

std::vector<std::string> describe(const ModelHeader& header, size_t features) {
  constexpr size_t kLabelsShown = 10;
  const TrainOptions& options = header.options;
  std::string model =
      fmt::format("Classifier: {} over {} ({})", name_of(kAlgorithms, options.algorithm),
                  format_count(features, "feature"), name_of(kFeatureSets, options.feature_set()));
  if (options.selection != Selection::kNone) {
    model += fmt::format(", selected by {}", name_of(kSelections, options.selection));
  }
  model += header.calibration
               ? ", calibrated on " + format_count(header.calibration->messages, "message")
               : ", not calibrated";

  std::string labels = format_count(header.labels.size(), "label");
  for (size_t index = 0; index < std::min(header.labels.size(), kLabelsShown); ++index) {
    const Label& label = header.labels[index];
    labels += fmt::format("{} {} ({})", index == 0 ? ":" : ",", excerpt(label.name),
                          format_count(label.messages));
  }
  if (header.labels.size() > kLabelsShown) labels += ", ...";

  std::vector<std::string> lines = {model, labels};
  if (const std::optional<double> threshold = header.threshold({})) {
    lines.push_back(fmt::format(
        "'{}' needs a probability above {:.6g}, for a false positive rate of {} at most",
        excerpt(header.positive_name()), 1 / (1 + std::exp(-*threshold)),
        options.max_false_positive_rate.value_or(0)));
  }
  return lines;
}

}  // namespace thresher
