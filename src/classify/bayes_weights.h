#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "classify/feature_counts.h"
#include "classify/options.h"

namespace thresher {

// A model has a column of weights for each label. Two labels share one, which holds the second's
// weights less the first's.
constexpr size_t columns_for(size_t labels) { return labels == 2 ? 1 : labels; }
constexpr size_t label_of_column(size_t column, size_t labels) { return labels == 2 ? 1 : column; }

// The logarithm of each column's share of the messages; with two labels, of the odds.
inline std::vector<double> log_priors(const Labels& labels) {
  const auto total =
      static_cast<double>(labels.size() == 2 ? labels[0].messages : total_messages(labels));
  std::vector<double> priors(columns_for(labels.size()));
  for (size_t column = 0; column < priors.size(); ++column) {
    const Label& label = labels[label_of_column(column, labels.size())];
    priors[column] = std::log(static_cast<double>(label.messages) / total);
  }
  return priors;
}

inline uint64_t total_of(std::span<const LabelCount> counts) {
  uint64_t total = 0;
  for (const LabelCount entry : counts) total += entry.count;
  return total;
}

// A feature's weight for a label is of_feature() less of_label(). Multinomial Naive Bayes takes its
// frequency under that label, complement Naive Bayes its frequency under the rest, and the SVM
// starts from the ratio of the two. With two labels all three come to that ratio.
class BayesWeights {
 public:
  BayesWeights(const TrainOptions& options, size_t labels)
      : labels_(labels),
        smoothing_(options.smoothing_count()),
        uses_own_(labels == 2 || options.algorithm != Algorithm::kComplement),
        uses_rest_(labels == 2 || options.algorithm != Algorithm::kMultinomial) {
    for (size_t count = 0; count < logarithms_.size(); ++count) {
      logarithms_[count] = std::log(static_cast<double>(count) + smoothing_);
    }
  }

  // From a feature's counts.
  double of_feature(uint64_t own, uint64_t rest) const {
    return (uses_own_ ? logarithm(own) : 0) - (uses_rest_ ? logarithm(rest) : 0);
  }
  // From the sums of all features' counts.
  double of_label(uint64_t own, uint64_t rest, size_t features) const {
    const double added = smoothing_ * static_cast<double>(std::max<size_t>(features, 1));
    return (uses_own_ ? std::log(static_cast<double>(own) + added) : 0) -
           (uses_rest_ ? std::log(static_cast<double>(rest) + added) : 0);
  }

  // of_label() for each column of a model.
  std::vector<double> of_columns(const FeatureCounts& counts) const {
    std::vector<uint64_t> sums(labels_);
    uint64_t all = 0;
    for (size_t row = 0; row < counts.size(); ++row) {
      for (const LabelCount entry : counts[row]) sums[entry.label] += entry.count;
      all += total_of(counts[row]);
    }
    std::vector<double> parts(columns_for(labels_));
    for (size_t column = 0; column < parts.size(); ++column) {
      const uint64_t own = sums[label_of_column(column, labels_)];
      parts[column] = of_label(own, all - own, counts.size());
    }
    return parts;
  }
  // Writes a feature's weight in each column, given what of_columns() returned.
  void of_row(std::span<const LabelCount> counts, std::span<const double> parts,
              std::span<double> weights) const {
    const uint64_t total = total_of(counts);
    const double unseen = of_feature(0, total);
    for (size_t column = 0; column < weights.size(); ++column) {
      const size_t label = label_of_column(column, labels_);
      while (!counts.empty() && counts[0].label < label) counts = counts.subspan(1);
      const uint64_t own = !counts.empty() && counts[0].label == label ? counts[0].count : 0;
      weights[column] = (own == 0 ? unseen : of_feature(own, total - own)) - parts[column];
    }
  }

 private:
  double logarithm(uint64_t count) const {
    return count < logarithms_.size() ? logarithms_[count]
                                      : std::log(static_cast<double>(count) + smoothing_);
  }

  size_t labels_;
  double smoothing_;
  bool uses_own_;
  bool uses_rest_;
  std::array<double, 256> logarithms_{};  // Of the small counts, which are nearly all.
};

}  // namespace thresher
