#include "classify/classifier.h"

#include <algorithm>
#include <optional>

#include "base/file.h"
#include "base/units.h"
#include "classify/bayes_weights.h"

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
  // Beside the model, a job needs the program and its batches.
  constexpr uint64_t kRoom = 96 * kMiB;
  std::optional<StoredModel> model;
  try {
    model = StoredModel::read(view(read_file(path)), path);
    return Classifier(*model);
  } catch (const MemoryExceeded&) {
    const uint64_t file = File::open(path).size();
    const uint64_t row = KeyTable::kBytesPerKey +
                         (sizeof(double) * (model ? columns_for(model->header.labels.size()) : 0));
    const uint64_t need = model ? (3 * file) + (model->features() * row) : 7 * file;
    throw MemoryExceeded("{}: the model does not fit in memory; it needs about --memory {}", path,
                         format_size(kRoom + need));
  }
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

}  // namespace thresher
