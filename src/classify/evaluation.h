// How well a classifier labelled messages whose labels are known. Labels go by name here, since the
// messages may have some that the model lacks.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "classify/feature_key.h"

namespace thresher {

// Messages that got about the same score or probability for a label.
struct Outcomes {
  static constexpr double kUnit = 1 << 24;

  uint64_t messages = 0;
  uint64_t right = 0;        // Those that have the label.
  uint64_t probability = 0;  // Their sum, in fixed point so that no order changes it.
};

struct Mistake {
  std::string id;
  std::string text;  // Its start.
  std::string truth;
  std::string predicted;
  double probability;  // Of the predicted label.
  double log_odds;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.id, self.text, self.truth, self.predicted, self.probability, self.log_odds);
  }
};

struct StrongFeature {
  FeatureKey key;
  std::string text;  // As first met.
  double weight;     // For its label, against the best other.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.key, self.text, self.weight);
  }
};

struct LabelScore {
  std::string name;
  bool known = false;  // To the model.
  uint64_t messages = 0;
  uint64_t predicted = 0;
  uint64_t right = 0;

  // Each is zero where it would divide by zero.
  double precision() const;
  double recall() const;
  double f1() const;
};

struct Evaluation {
  static constexpr size_t kMistakes = 50;
  static constexpr size_t kStrongFeatures = 12;
  static constexpr size_t kCalibrationBins = 10;

  std::set<std::string> known_labels;
  std::string positive;  // Empty if there is none.
  uint32_t folds = 0;    // Zero unless cross-validated.
  double seconds = 0;    // Spent on labelling.

  // By true label, then by predicted label.
  std::map<std::pair<std::string, std::string>, uint64_t> confusion;

  // The rest is filled in only for a report.
  // By label, then by rising score. Under the empty name, for whichever label was predicted.
  std::map<std::string, std::map<uint32_t, Outcomes>> curves;
  // By tenth of the positive label's probability, or else of the predicted label's.
  std::array<Outcomes, kCalibrationBins> calibration;
  std::vector<Mistake> mistakes;                               // The surest first.
  std::map<std::string, std::vector<StrongFeature>> features;  // By label; the strongest first.

  // Of the model's labels and the messages', in byte order.
  std::vector<LabelScore> scores() const;
  uint64_t messages() const;
  double accuracy() const;
  // The mean over the labels that some message has or was given.
  double macro_f1() const;
  double messages_per_second() const;

  // Of two that tie, each keeps the one that came first.
  void add_mistake(Mistake mistake);
  void add_feature(const std::string& label, StrongFeature feature);

  // Appends the counts, mistakes and features, for merge() to add to another.
  void write(Bytes& out) const;
  void merge(ByteReader& in);
};

}  // namespace thresher
