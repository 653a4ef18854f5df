#include "classify/evaluating.h"

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "base/units.h"
#include "classify/labelling.h"
#include "classify/predictor.h"
#include "text/utf8.h"
#include "text/vocabulary.h"

namespace thresher {
namespace {

constexpr size_t kMostCurves = 6;
constexpr size_t kMostLabelsWithFeatures = 100;
constexpr uint32_t kLongestText = 600;
constexpr size_t kBytesPerCell = 256;

// Rises with the log-odds, in fine steps near zero and coarse ones far from it.
uint32_t bin_of(double log_odds) {
  return static_cast<uint32_t>(std::clamp(512 + (32 * std::asinh(log_odds)), 0.0, 1024.0));
}

std::string start_of(Fields fields) {
  std::string text;
  for (const std::string_view field : fields) {
    if (!text.empty()) text += '\n';
    uint32_t end = 0;
    while (end < field.size() && text.size() + end < kLongestText) next_character(field, end);
    text += field.substr(0, end);
    if (end < field.size()) return text + "…";
  }
  return text;
}

void count(Outcomes& outcomes, bool right, double probability) {
  ++outcomes.messages;
  outcomes.right += static_cast<uint64_t>(right);
  outcomes.probability += static_cast<uint64_t>(std::lround(probability * Outcomes::kUnit));
}

class Judge final : public Mapper {
 public:
  Judge(const Classifier& classifier, const EvaluationOptions& options)
      : classifier_(classifier),
        labels_(classifier.labels()),
        positive_(classifier.header().positive()),
        for_report_(options.for_report),
        predictor_(classifier, options.decision) {}

  void map(Batch batch, Task& task) override {
    Evaluation found;
    // By the true label's term above the predicted label.
    std::unordered_map<uint64_t, uint64_t> cells;
    truths_.clear();
    met_.assign(for_report_ ? classifier_.features().size() : 0, false);
    uint64_t blind = 0;
    for (const Record& record : batch) {
      if (record.label.empty()) continue;
      const Prediction prediction = predictor_.predict(record.fields);
      blind += static_cast<uint64_t>(prediction.blind);
      ++cells[(uint64_t{number(truths_.intern(record.label))} << 32) | prediction.label];
      if (!for_report_) continue;
      add_scores(record, prediction, found);
      if (record.label != labels_[prediction.label].name) add_mistake(record, prediction, found);
      if (labels_.size() <= kMostLabelsWithFeatures) add_features(record, prediction, found);
    }
    const MemoryCharge charge(cells.size() * kBytesPerCell);
    for (const auto& [cell, count] : cells) {
      const std::string truth(truths_[TermId{static_cast<uint32_t>(cell >> 32)}]);
      found.confusion[{truth, labels_[static_cast<uint32_t>(cell)].name}] = count;
    }
    found.write(task.output(0));
    task.counters().add(counter::kBlind, blind);
    predictor_.report(task.counters());
  }

 private:
  void add_scores(const Record& record, const Prediction& prediction, Evaluation& found) const {
    const auto add_to_curve = [&](const std::string& name, size_t label) {
      count(found.curves[name][bin_of(log_odds(prediction.scores, label))],
            record.label == labels_[label].name, prediction.probabilities[label]);
    };
    const size_t judged = positive_.value_or(prediction.label);
    if (positive_ || labels_.size() > kMostCurves) {
      add_to_curve(positive_ ? labels_[judged].name : "", judged);
    } else {
      for (size_t label = 0; label < labels_.size(); ++label)
        add_to_curve(labels_[label].name, label);
    }
    const double probability = prediction.probabilities[judged];
    const size_t bin = std::min(static_cast<size_t>(probability * Evaluation::kCalibrationBins),
                                Evaluation::kCalibrationBins - 1);
    count(found.calibration[bin], record.label == labels_[judged].name, probability);
  }

  void add_mistake(const Record& record, const Prediction& prediction, Evaluation& found) const {
    found.add_mistake({.id = start_of({&record.id, 1}),
                       .text = start_of(record.fields),
                       .truth = std::string(record.label),
                       .predicted = labels_[prediction.label].name,
                       .probability = prediction.probability(),
                       .log_odds = log_odds(prediction.scores, prediction.label)});
  }

  // A model has no spellings, so its features are named as the messages show them. Runs of
  // characters are passed over, as they mean little to a reader.
  void add_features(const Record& record, const Prediction& prediction, Evaluation& found) {
    const MemoryCharge charge(record.text_size());
    const std::string message = joined(record.fields);
    for (const Evidence& feature : predictor_.weigh(record.fields, prediction)) {
      const bool readable =
          feature.kind() == FeatureKind::kWord || feature.kind() == FeatureKind::kWordPair;
      if (!readable || std::exchange(met_[feature.row], true)) continue;
      weights_.clear();
      for (size_t label = 0; label < labels_.size(); ++label) {
        weights_.emplace_back(classifier_.weight(feature.row, label), label);
      }
      std::ranges::partial_sort(weights_, weights_.begin() + 2, std::greater());
      const std::string_view text = feature.source.in(message.data());
      found.add_feature(labels_[weights_[0].second].name,
                        {feature.key, start_of({&text, 1}), weights_[0].first - weights_[1].first});
    }
  }

  const Classifier& classifier_;
  const Labels& labels_;
  std::optional<size_t> positive_;
  bool for_report_;
  Predictor predictor_;
  Vocabulary truths_;
  Buffer<bool> met_;  // By row, in this batch.
  std::vector<std::pair<double, size_t>> weights_;
};

class Gatherer final : public Sink {
 public:
  explicit Gatherer(Evaluation& evaluation) : evaluation_(evaluation) {}

  void write(std::string_view bytes) override {
    for (ByteReader in(bytes); !in.empty();) evaluation_.merge(in);
    charge_.resize(evaluation_.confusion.size() * kBytesPerCell);
    if (evaluation_.confusion.size() > kMostLabels &&
        evaluation_.scores().size() > 2 * kMostLabels) {
      throw Error("the messages have over {} labels; name their column with --label-field",
                  format_count(kMostLabels));
    }
  }

 private:
  Evaluation& evaluation_;
  MemoryCharge charge_;
};

}  // namespace

void evaluate(Runner& runner, const Classifier& classifier, const EvaluationOptions& options,
              Evaluation& evaluation) {
  classifier.header().threshold(options.decision);  // Throws before anything is read.
  for (const Label& label : classifier.labels()) evaluation.known_labels.insert(label.name);
  if (evaluation.positive.empty()) evaluation.positive = classifier.header().positive_name();
  const auto start = std::chrono::steady_clock::now();
  Gatherer gatherer(evaluation);
  runner.map({.name = "labelling",
              .make_mapper = maker<Judge>(classifier, options),
              .outputs = {&gatherer}});
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  evaluation.seconds += seconds.count();
}

}  // namespace thresher
