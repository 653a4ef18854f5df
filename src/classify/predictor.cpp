#include "classify/predictor.h"

#include <algorithm>

namespace thresher {

Predictor::Predictor(const Classifier& classifier, const DecisionOptions& decision)
    : classifier_(classifier),
      threshold_(classifier.header().threshold(decision)),
      positive_(classifier.header().positive().value_or(0)),
      extractor_(classifier.options()),
      finder_(classifier.features(), classifier.options().counts_repeats()),
      scores_(classifier.labels().size()) {}

// Ties go to the first.
size_t Predictor::best_except(size_t label) const {
  size_t best = label == 0 ? 1 : 0;
  for (size_t other = best + 1; other < scores_.size(); ++other) {
    if (other != label && scores_[other] > scores_[best]) best = other;
  }
  return best;
}

Prediction Predictor::predict(Fields message) {
  finder_.start();
  std::ranges::fill(scores_, 0);
  size_t known = 0;
  extractor_.extract(message, [this, &known](std::span<const FeatureKey> keys) {
    const std::span<const uint32_t> rows = finder_.find(keys);
    classifier_.add(rows, scores_);
    known += rows.size();
  });
  classifier_.score(known, scores_);
  probabilities_ = scores_;
  softmax(probabilities_);
  size_t label = best_except(threshold_ ? positive_ : SIZE_MAX);
  if (threshold_ && log_odds(scores_, positive_) > *threshold_) label = positive_;
  return {label, probabilities_, scores_, known == 0};
}

std::span<const Evidence> Predictor::weigh(Fields message, const Prediction& prediction) {
  const size_t rival = best_except(prediction.label);
  const bool repeats = classifier_.options().counts_repeats();
  size_t counted = 0;
  evidence_.clear();
  distinct_.reset(0);
  extractor_.locate(message, [&](std::span<const FeatureKey> keys) {
    rows_.resize(keys.size());
    classifier_.features().find(keys, rows_.data());
    numbers_.resize(keys.size());
    distinct_.intern(keys, numbers_.data());
    for (size_t index = 0; index < keys.size(); ++index) {
      const uint32_t row = rows_[index];
      const bool first = numbers_[index] == evidence_.size();
      if (first) evidence_.push_back({keys[index], row, extractor_.sources()[index], 0});
      if (row == KeyTable::kAbsent || !(first || repeats)) continue;
      evidence_[numbers_[index]].weight +=
          classifier_.weight(row, prediction.label) - classifier_.weight(row, rival);
      ++counted;
    }
  });
  evidence_.truncate(std::ranges::remove(evidence_, KeyTable::kAbsent, &Evidence::row).begin());
  const double scale = classifier_.scale(counted);
  for (Evidence& evidence : evidence_) evidence.weight *= scale;
  return evidence_;
}

std::span<const Evidence> Predictor::explain(Fields message, const Prediction& prediction,
                                             size_t most) {
  weigh(message, prediction);
  std::ranges::sort(evidence_, {}, [](const Evidence& evidence) {
    return std::tuple(-evidence.weight, evidence.source.begin, evidence.key);
  });
  if (evidence_.size() <= most) return evidence_;
  size_t kept = 0;
  for (size_t index = 0; index < evidence_.size() && kept < most; ++index) {
    const Evidence next = evidence_[index];
    const auto overlaps = [&next](const Evidence& shown) {
      return shown.source.begin < next.source.end && next.source.begin < shown.source.end;
    };
    if (next.kind() != FeatureKind::kCharacters ||
        std::ranges::none_of(std::span(evidence_.data(), kept), overlaps)) {
      evidence_[kept++] = next;
    }
  }
  return {evidence_.data(), kept};
}

}  // namespace thresher
