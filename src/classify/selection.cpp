#include "classify/selection.h"

#include <algorithm>
#include <cmath>

#include "base/units.h"
#include "classify/best_features.h"
#include "classify/label_rates.h"
#include "classify/tallies.h"

namespace thresher {
namespace {

using Tallies = std::span<const LabelTally>;

constexpr uint64_t kFewMessages = 30;

double real(uint64_t count) { return static_cast<double>(count); }
double x_log_x(uint64_t count) { return count == 0 ? 0 : real(count) * std::log(real(count)); }

uint64_t sum(Tallies tallies, uint64_t LabelTally::* member) {
  uint64_t total = 0;
  for (const LabelTally& tally : tallies) total += tally.*member;
  return total;
}

// Each score reads only the labels that the feature came with.
struct Scorer {
  const TrainOptions& options;
  const Labels& labels;
  uint64_t messages = total_messages(labels);
  double greatest_tfidf = 0;

  double score(FeatureKey key, Tallies tallies) const {
    switch (options.selection) {
      case Selection::kMultifactor:
        return multifactor(key, tallies);
      case Selection::kTfidf:
        return tfidf(tallies);
      case Selection::kChiSquared:
        return chi_squared(tallies);
      case Selection::kInformationGain:
        return information_gain(tallies);
      case Selection::kMutualInformation:
        return mutual_information(tallies);
      case Selection::kNone:
        break;
    }
    return real(sum(tallies, &LabelTally::messages));
  }

  double tfidf(Tallies tallies) const {
    const double idf = std::log(real(1 + messages) / real(1 + sum(tallies, &LabelTally::messages)));
    return real(sum(tallies, &LabelTally::occurrences)) * (idf + 1);
  }

  // TF-IDF is scaled by its logarithm: in proportion, all but a few words would score nearly zero.
  double multifactor(FeatureKey key, Tallies tallies) const {
    constexpr std::array kByWordClass = {0.1, 0.4, 0.6, 1.0};
    const Factors& factors = options.factors;
    return (factors.tfidf * std::log1p(tfidf(tallies)) / std::log1p(greatest_tfidf)) +
           (factors.part_of_speech * kByWordClass[static_cast<size_t>(word_class_of(key))]) +
           (factors.length * length_of(key) / kLongestKeyLength);
  }

  // Of its occurrences against the labels' shares of the messages.
  double chi_squared(Tallies tallies) const {
    const double occurrences = real(sum(tallies, &LabelTally::occurrences));
    double total = 0;
    for (const LabelTally& tally : tallies) {
      const double expected = occurrences * real(labels[tally.label].messages) / real(messages);
      total += real(tally.occurrences) * real(tally.occurrences) / expected;
    }
    return total - occurrences;
  }

  // What its presence or absence tells of the label, times the number of messages.
  double information_gain(Tallies tallies) const {
    const uint64_t present = sum(tallies, &LabelTally::messages);
    double gain = x_log_x(messages) - x_log_x(present) - x_log_x(messages - present);
    for (const LabelTally& tally : tallies) {
      const uint64_t all = labels[tally.label].messages;
      gain += x_log_x(tally.messages) + x_log_x(all - tally.messages) - x_log_x(all);
    }
    return gain;
  }

  // Pointwise, with the label that it favours most. One more message of the usual mix is assumed,
  // which puts rare features behind common ones that are as one-sided.
  double mutual_information(Tallies tallies) const {
    const double present = real(sum(tallies, &LabelTally::messages));
    double best = 0;
    for (const LabelTally& tally : tallies) {
      const double share = real(labels[tally.label].messages) / real(messages);
      best = std::max(best, (real(tally.messages) + share) / (present + 1) / share);
    }
    return std::log(best);
  }
};

// Shares the greatest TF-IDF of each slice.
class TfidfMeasurer final : public Reducer {
 public:
  explicit TfidfMeasurer(const Scorer& scorer) : scorer_(scorer), reader_(scorer.labels) {}

  void reduce(Slice& slice, Task& task) override {
    double greatest = 0;
    reader_.read(slice, 1, [&](FeatureKey /*key*/, Tallies tallies) {
      greatest = std::max(greatest, scorer_.tfidf(tallies));
    });
    put_fixed(task.shared(), greatest);
  }

 private:
  const Scorer& scorer_;
  TallyReader reader_;
};

// Writes each feature's score, and then the feature.
class FeatureScorer final : public Reducer {
 public:
  FeatureScorer(const Scorer& scorer, const uint64_t& least_messages)
      : scorer_(scorer),
        least_messages_(least_messages),
        reader_(scorer.labels),
        rates_(scorer.labels, scorer.options) {}

  void reduce(Slice& slice, Task& task) override {
    const bool repeats = scorer_.options.counts_repeats();
    // Among a handful of messages, a length that two share by chance would outweigh a word.
    const bool drop_lengths = !scorer_.options.is_bayes() && scorer_.messages < kFewMessages;
    const bool sparse = scorer_.options.is_sparse(scorer_.labels.size());
    Bytes& out = task.output(0);
    reader_.read(slice, least_messages_, [&](FeatureKey key, Tallies tallies) {
      if (kind_of(key) == FeatureKind::kLength && drop_lengths) return;
      counts_.clear();
      for (const LabelTally& tally : tallies) {
        counts_.push_back({tally.label, repeats ? tally.occurrences : tally.messages});
      }
      if (sparse) rates_.keep_greatest(key, counts_);
      double score = scorer_.score(key, tallies);
      // The limit is on weights, so a feature must earn those that it takes.
      if (sparse && !scorer_.options.selects()) score /= real(counts_.size() + 1);
      put_fixed(out, static_cast<float>(score));
      put_feature(out, key, counts_);
      task.offer_output();
    });
  }

 private:
  const Scorer& scorer_;
  uint64_t least_messages_;
  TallyReader reader_;
  LabelRates rates_;
  Buffer<LabelCount> counts_;
};

ModelLimits limits_for(const TrainOptions& options, size_t labels) {
  if (options.max_features) return {*options.max_features};
  if (options.selection != Selection::kNone) return {TrainOptions::kUsualSelection};
  if (options.is_bayes()) return {};
  // An SVM of this size fits in the least memory.
  constexpr size_t kMostFeatures = size_t{1} << 19;
  constexpr size_t kMostWeights = size_t{1} << 21;
  if (options.is_sparse(labels)) return {kMostFeatures, kMostWeights};
  return {std::min(kMostFeatures, kMostWeights / labels)};
}

}  // namespace

FeatureCounts select_features(Runner& runner, const CountedMessages& counted,
                              const TrainOptions& options) {
  Scorer scorer{options, counted.labels};
  if (options.selection == Selection::kMultifactor) {
    const StageResult result = runner.reduce(
        *counted.tallies, {.name = "weighing", .make_reducer = maker<TfidfMeasurer>(scorer)});
    for (ByteReader in(view(result.shared)); !in.empty();) {
      scorer.greatest_tfidf = std::max(scorer.greatest_tfidf, in.fixed<double>());
    }
  }
  // Given enough messages of few labels, the features that only one has are most of a model and
  // none of its skill.
  constexpr uint64_t kEnoughMessages = 5000;
  const size_t labels = counted.labels.size();
  const bool drop_rare = !options.is_bayes() && !options.is_sparse(labels) && !options.selects() &&
                         scorer.messages >= kEnoughMessages;
  const uint64_t least_messages = drop_rare ? 2 : 1;
  BestFeatures best(limits_for(options, labels), labels + 1);  // See keep_greatest().
  try {
    runner.reduce(*counted.tallies, {.name = "selecting",
                                     .make_reducer = maker<FeatureScorer>(scorer, least_messages),
                                     .outputs = {&best},
                                     .output_memory = best.most_memory()});
  } catch (const MemoryExceeded&) {
    throw MemoryExceeded(
        "the model does not fit in memory; it needs about --memory {}, or else a lower "
        "--max-features",
        format_size((128 * kMiB) + (3 * best.foreseen_memory() / 2)));
  }
  return std::move(best).finish();
}

}  // namespace thresher
