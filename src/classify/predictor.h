#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "classify/classifier.h"
#include "classify/feature_extractor.h"
#include "classify/row_finder.h"

namespace thresher {

struct Prediction {
  size_t label;                           // In Classifier::labels().
  std::span<const double> probabilities;  // Of all labels.
  std::span<const double> scores;         // Their logarithms, but for a constant.
  // The model knows nothing in the message, so the answer is by the labels' frequencies alone.
  bool blind;

  double probability() const { return probabilities[label]; }
};

// A feature of a message.
struct Evidence {
  FeatureKey key;
  uint32_t row;
  ByteRange source;  // Where it first occurs. Empty for FeatureKind::kLength.
  // What it adds, with its repeats, to the log-odds of the chosen label against the best other.
  double weight;

  FeatureKind kind() const { return kind_of(key); }
};

// Labels messages. One for each thread; keep it, since it learns the common words as it goes. A
// prediction is valid until the next one, and so is evidence.
class Predictor {
 public:
  // `classifier` must outlive it. Throws Error if the model cannot do what `decision` asks.
  explicit Predictor(const Classifier& classifier, const DecisionOptions& decision = {});

  Prediction predict(Fields message);
  Prediction predict(std::string_view message) { return predict({&message, 1}); }

  // The `most` features that speak most for `prediction`, the latest one, which was of this
  // message. Strongest first; those that speak against it come last. Unless all fit, a run of
  // characters that overlaps a stronger feature gives way to the next.
  std::span<const Evidence> explain(Fields message, const Prediction& prediction, size_t most);
  std::span<const Evidence> explain(std::string_view message, const Prediction& prediction,
                                    size_t most) {
    return explain({&message, 1}, prediction, most);
  }

  // The same for all its known features, in no order of strength.
  std::span<const Evidence> weigh(Fields message, const Prediction& prediction);

  // Adds the analyser's counters since the last call.
  void report(Counters& counters) { extractor_.report(counters); }

 private:
  size_t best_except(size_t label) const;

  const Classifier& classifier_;
  std::optional<double> threshold_;
  size_t positive_;
  FeatureExtractor extractor_;
  RowFinder finder_;
  std::vector<double> scores_;
  std::vector<double> probabilities_;
  KeyTable distinct_;
  Buffer<uint32_t> rows_;
  Buffer<uint32_t> numbers_;
  Buffer<Evidence> evidence_;
};

}  // namespace thresher
