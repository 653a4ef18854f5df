#include "cli/classify_flags.h"

#include <algorithm>

#include "base/units.h"
#include "classify/labelling.h"
#include "cli/input_flags.h"

namespace thresher {
namespace {

constexpr auto kLabelSources = std::to_array<Named<LabelSource>>({
    {"field", LabelSource::kField},
    {"folder", LabelSource::kFolder},
    {"file", LabelSource::kFile},
});

Factors parse_factors(const std::string& typed) {
  if (std::ranges::count(typed, ',') != 2) throw Error("give three numbers, as in 0.6,0.25,0.15");
  const size_t first = typed.find(',');
  const size_t second = typed.rfind(',');
  return {parse_real(typed.substr(0, first), 0, 1000),
          parse_real(typed.substr(first + 1, second - first - 1), 0, 1000),
          parse_real(typed.substr(second + 1), 0, 1000)};
}

}  // namespace

void declare_labelled_input(Flags& flags, InputOptions& input) {
  input.labels = LabelSource::kField;
  input.named_text_is_lines = true;
  declare_input(flags, input);
  flags.text("--label-field", "FIELD", "The field with the label", input.label_field);
  flags.choice("--label-from", "Or take it from the name of the subfolder or file", kLabelSources,
               input.labels);
}

void read_messages(Job& job, InputOptions& input, const TrainOptions& options,
                   const std::vector<std::string>& other_outputs) {
  input.require_utf8 = reads_unicode(options.analysis.tokenizer);
  job.record_noun = "message";
  job.read(input, other_outputs);
}

void declare_decision(Flags& flags, DecisionOptions& decision) {
  flags.group("Deciding");
  flags.real("--threshold", "The probability that the positive label must exceed",
             decision.threshold, 0, 1);
  flags.real("--max-false-positive-rate",
             "Or set it so that at most this share of other messages gets that label",
             decision.max_false_positive_rate, 0, 1);
}

void note_blind_messages(Job& job) {
  if (const uint64_t blind = job.runner().totals()[counter::kBlind]; blind != 0) {
    job.note(
        fmt::format("{} empty or wholly unknown to the model, and so labelled without evidence",
                    format_count(blind, "message")));
  }
}

void TrainingFlags::declare(Flags& flags) {
  analysis_.declare(flags);
  flags.choice("--features",
               "all adds word pairs, runs of characters and length (default: all for nbsvm)",
               kFeatureSets, features_);
  flags.yes_or_no("--undisguise",
                  "See through look-alike letters and separators inside words (default yes)",
                  undisguise_);
  flags.group("Learning");
  flags.choice("--algorithm",
               "An SVM blended with Naive Bayes (default); multinomial or complement Naive Bayes",
               kAlgorithms, algorithm_);
  flags.choice("--select", "How to rank the features (default none)", kSelections, selection_);
  flags.count("--max-features",
              fmt::format("Keep only the best features (default with --select: {})",
                          TrainOptions::kUsualSelection),
              max_features_, 1);
  flags.add(
      "--factors", "A,B,C",
      "What TF-IDF, part of speech and length count for in multifactor (default 0.6,0.25,0.15)",
      [this](const std::string& typed) { factors_ = parse_factors(typed); });
  flags.real("--smoothing", "Added to each count (default 0.1 for nbsvm, else 1)", smoothing_, 1e-9,
             1e6);
  flags.real("--cost", "How closely the SVM fits its messages (default 0.5)", cost_, 1e-6, 1e6);
  flags.yes_or_no("--calibrate", "Fit probabilities on held-out folds (default: yes for nbsvm)",
                  calibrate_);
  flags.add("--sample-size", "SIZE",
            "Memory for the messages that the SVM and the calibration see (default 32M)",
            [this](const std::string& typed) { sample_size_ = parse_size(typed); });
  flags.text("--positive", "LABEL", "The label to filter out (default spam or 1)", positive_);
  flags.preset("multifactor", "--algorithm nb --select multifactor --stop-words auto --titles no");
}

TrainOptions TrainingFlags::options() const {
  return applied_to({.analysis = analysis_.options()});
}

void TrainingFlags::require_same(const TrainOptions& stored, const std::string& path) const {
  analysis_.require_same(stored.analysis, path);
  const auto settled = [](TrainOptions options) {
    options.features = options.feature_set();
    options.smoothing = options.smoothing_count();
    options.calibrate = options.calibrates();
    return options;
  };
  if (settled(applied_to(stored)) != settled(stored)) {
    throw Error("{}: it was trained with other options; leave them out to use its own", path);
  }
}

TrainOptions TrainingFlags::applied_to(TrainOptions options) const {
  const auto apply = [](const auto& given, auto& option) {
    if (given) option = *given;  // NOLINT(*-optional-value-conversion): not every option is one.
  };
  apply(algorithm_, options.algorithm);
  apply(features_, options.features);
  apply(undisguise_, options.undisguise);
  apply(selection_, options.selection);
  apply(max_features_, options.max_features);
  apply(factors_, options.factors);
  apply(smoothing_, options.smoothing);
  apply(cost_, options.cost);
  apply(calibrate_, options.calibrate);
  apply(sample_size_, options.sample_size);
  apply(positive_, options.positive);
  apply(max_false_positive_rate, options.max_false_positive_rate);
  return options;
}

}  // namespace thresher
