// The flags that train, predict and eval share.
#pragma once

#include <string>
#include <vector>

#include "classify/options.h"
#include "cli/analysis_flags.h"
#include "cli/flags.h"
#include "cli/job.h"
#include "input/input_options.h"

namespace thresher {

// The INPUT operands, and how to read messages and their labels from them.
void declare_labelled_input(Flags& flags, InputOptions& input);

// Opens the input for a model with these options.
void read_messages(Job& job, InputOptions& input, const TrainOptions& options,
                   const std::vector<std::string>& other_outputs = {});

void declare_decision(Flags& flags, DecisionOptions& decision);

// Adds a line to the summary if the model knew nothing of some messages.
void note_blind_messages(Job& job);

class TrainingFlags {
 public:
  // All but --max-false-positive-rate.
  void declare(Flags& flags);

  // Reads the files that the flags name.
  TrainOptions options() const;
  // Throws Error if a flag was given that differs from `stored`, the options of `path`.
  void require_same(const TrainOptions& stored, const std::string& path) const;

  std::optional<double> max_false_positive_rate;

 private:
  TrainOptions applied_to(TrainOptions options) const;

  AnalysisFlags analysis_{"none"};
  std::optional<Algorithm> algorithm_;
  std::optional<FeatureSet> features_;
  std::optional<bool> undisguise_;
  std::optional<Selection> selection_;
  std::optional<uint32_t> max_features_;
  std::optional<Factors> factors_;
  std::optional<double> smoothing_;
  std::optional<double> cost_;
  std::optional<bool> calibrate_;
  std::optional<uint64_t> sample_size_;
  std::optional<std::string> positive_;
};

}  // namespace thresher
