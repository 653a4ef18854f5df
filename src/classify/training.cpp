#include "classify/training.h"

#include <map>

#include "base/units.h"
#include "classify/counting.h"
#include "classify/fitting.h"
#include "classify/selection.h"
#include "formats/faults.h"
#include "formats/tidy_name.h"

namespace thresher {
namespace {

// Spreadsheets capitalise what is typed, and a label that is split in two spoils the model unseen.
// Single letters may well be meant.
void refuse_lookalike_labels(const Labels& labels) {
  std::map<std::string, const Label*> seen;
  for (const Label& label : labels) {
    const auto [first, is_new] = seen.try_emplace(loose_name(label.name), &label);
    if (is_new || first->first.size() < 2) continue;
    throw Error(
        "the labels '{}' ({}) and '{}' ({}) look like one; spell them alike, or if they are two, "
        "rename one",
        excerpt(first->second->name), format_count(first->second->messages, "message"),
        excerpt(label.name), format_count(label.messages));
  }
}

void require_usable_labels(const ModelHeader& header) {
  const Labels& labels = header.labels;
  if (labels.empty()) throw Error("there are no labelled messages to learn from");
  if (labels.size() == 1) {
    throw Error("all messages have the one label '{}'; a classifier needs examples of two or more",
                excerpt(labels[0].name));
  }
  if (labels.size() > kMostLabels) {
    throw Error("a model can have {} labels at most", format_count(kMostLabels));
  }
  refuse_lookalike_labels(labels);
  if (!header.options.positive.empty() && !header.positive()) {
    throw Error("--positive: no message has the label '{}'; the first labels are '{}' and '{}'",
                excerpt(header.options.positive), excerpt(labels[0].name), excerpt(labels[1].name));
  }
}

void report(const StoredModel& model, Runner& runner) {
  runner.totals().add(counter::kLabels, model.header.labels.size());
  runner.totals().add(counter::kFeatures, model.features());
}

// Sums of counts, in which one side may be taken away.
class Merger {
 public:
  Merger(const Labels& old_labels, const Labels& given_labels, Update update)
      : sign_(update == Update::kAdd ? 1 : -1) {
    std::map<std::string_view, int64_t> messages;
    for (const Label& label : old_labels)
      messages[label.name] = static_cast<int64_t>(label.messages);
    for (const Label& label : given_labels) {
      messages[label.name] += sign_ * static_cast<int64_t>(label.messages);
    }
    for (const auto& [name, count] : messages) {
      if (count < 0) refuse();
      if (count > 0) labels.push_back({std::string(name), static_cast<uint64_t>(count)});
      all_.push_back({std::string(name)});
      places_.push_back(count > 0 ? labels.size() - 1 : SIZE_MAX);
    }
    for (const Label& label : old_labels) old_places_.push_back(find_label(all_, label.name));
    for (const Label& label : given_labels) given_places_.push_back(find_label(all_, label.name));
  }

  // With `fixed`, the features are those of `old`, whatever their counts.
  FeatureCounts merge(const FeatureCounts& old, const FeatureCounts& given, bool fixed) {
    FeatureCounts merged;
    for (size_t left = 0, right = 0; left < old.size() || right < given.size();) {
      const FeatureKey old_key = left < old.size() ? old.keys()[left] : UINT64_MAX;
      const FeatureKey given_key = right < given.size() ? given.keys()[right] : UINT64_MAX;
      const Counts old_counts = old_key <= given_key ? old[left++] : Counts();
      const Counts given_counts = given_key <= old_key ? given[right++] : Counts();
      if (fixed && given_key < old_key) continue;
      const Counts sums = sum(old_counts, given_counts);
      if (fixed || !sums.empty()) merged.add(std::min(old_key, given_key), sums);
    }
    return merged;
  }

  Labels labels;  // Those that have messages left.

 private:
  using Counts = std::span<const LabelCount>;

  [[noreturn]] static void refuse() {
    throw Error(
        "--remove: the model did not learn all of these messages under these labels; it is "
        "unchanged");
  }

  Counts sum(Counts old, Counts given) {
    sums_.clear();
    while (!old.empty() || !given.empty()) {
      const size_t old_place = old.empty() ? SIZE_MAX : old_places_[old[0].label];
      const size_t given_place = given.empty() ? SIZE_MAX : given_places_[given[0].label];
      int64_t count = 0;
      if (old_place <= given_place) {
        count += static_cast<int64_t>(old[0].count);
        old = old.subspan(1);
      }
      if (given_place <= old_place) {
        count += sign_ * static_cast<int64_t>(given[0].count);
        given = given.subspan(1);
      }
      if (count == 0) continue;
      const size_t label = places_[std::min(old_place, given_place)];
      if (count < 0 || label == SIZE_MAX) refuse();
      sums_.push_back({label, static_cast<uint64_t>(count)});
    }
    return sums_;
  }

  int64_t sign_;
  Labels all_;  // Of both sides.
  // From each side's labels to all_, and from there to `labels`.
  std::vector<size_t> old_places_;
  std::vector<size_t> given_places_;
  std::vector<size_t> places_;
  Buffer<LabelCount> sums_;
};

}  // namespace

StoredModel train_classifier(Runner& runner, const TrainOptions& options) {
  options.validate();
  CountedMessages counted = count_messages(runner, options, options.calibrates());
  StoredModel model{.header = {options, counted.labels}};
  require_usable_labels(model.header);
  model.counts = select_features(runner, counted, options);
  counted.tallies.reset();
  if (model.counts.size() == 0) {
    throw Error("the messages have no words to learn from; see --text-field and --stop-words");
  }
  if (options.calibrates()) {
    fit_to_sample(runner, std::move(counted.candidates), model);
    runner.totals().add(counter::kSampled,
                        model.header.calibration.value_or(Calibration()).messages);
    model.header.threshold({});  // Throws if the rate that was asked for cannot be met.
  }
  report(model, runner);
  return model;
}

StoredModel update_classifier(Runner& runner, const StoredModel& model, Update update) {
  const TrainOptions& options = model.header.options;
  if (!options.is_bayes()) {
    throw Error(
        "only Naive Bayes models (--algorithm nb or cnb) take messages or give them back; train "
        "this one again on all of its messages");
  }
  const CountedMessages counted = count_messages(runner, options, /*sample=*/false);
  TrainOptions keep_all = options;
  keep_all.selection = Selection::kNone;
  keep_all.max_features.reset();
  Merger merger(model.header.labels, counted.labels, update);
  StoredModel updated{.header = {options, merger.labels, model.header.calibration}};
  require_usable_labels(updated.header);
  if (options.calibrates() && updated.header.positive_name() != model.header.positive_name()) {
    throw Error("this would change the positive label, which was calibrated; train again instead");
  }
  updated.counts =
      merger.merge(model.counts, select_features(runner, counted, keep_all), options.selects());
  report(updated, runner);
  return updated;
}

}  // namespace thresher
