#include "classify/options.h"

#include "base/error.h"

namespace thresher {
namespace {

void require_within(std::string_view option, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw Error("{}: {} is not between {} and {}", option, value, least, most);
}

}  // namespace

void TrainOptions::validate() const {
  if (name_of(kAlgorithms, algorithm).empty() || name_of(kFeatureSets, feature_set()).empty() ||
      name_of(kSelections, selection).empty() || name_of(kTokenizers, analysis.tokenizer).empty()) {
    throw Error("unknown algorithm, features, selection or tokenizer");
  }
  require_within("--smoothing", smoothing_count(), 1e-9, 1e6);
  require_within("--cost", cost, 1e-6, 1e6);
  require_within("--max-features", max_features.value_or(1), 1, UINT32_MAX);
  require_within("--max-false-positive-rate", max_false_positive_rate.value_or(0), 0, 1);
  for (const double factor : {factors.tfidf, factors.part_of_speech, factors.length}) {
    require_within("--factors", factor, 0, 1000);
  }
  if (sample_size < kMiB) throw Error("--sample-size: the least is 1M");
  if (!calibrates() && !is_bayes()) {
    throw Error("--calibrate no: an SVM has no probabilities of its own; use --algorithm nb");
  }
  if (!calibrates() && max_false_positive_rate) {
    throw Error("--max-false-positive-rate needs calibration; leave out --calibrate no");
  }
}

}  // namespace thresher
