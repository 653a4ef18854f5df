#include <optional>

#include "base/file_lock.h"
#include "base/units.h"
#include "classify/training.h"
#include "cli/classify_flags.h"
#include "cli/command.h"
#include "formats/faults.h"

namespace thresher {
namespace {

void describe(const ModelHeader& header, size_t features, Job& job) {
  constexpr size_t kLabelsShown = 10;
  const TrainOptions& options = header.options;
  std::string model =
      fmt::format("Classifier: {} over {} ({})", name_of(kAlgorithms, options.algorithm),
                  format_count(features, "feature"), name_of(kFeatureSets, options.feature_set()));
  if (options.selection != Selection::kNone) {
    model += fmt::format(", selected by {}", name_of(kSelections, options.selection));
  }
  model += header.calibration
               ? ", calibrated on " + format_count(header.calibration->messages, "message")
               : ", not calibrated";

  std::string labels = format_count(header.labels.size(), "label");
  for (size_t index = 0; index < std::min(header.labels.size(), kLabelsShown); ++index) {
    const Label& label = header.labels[index];
    labels += fmt::format("{} {} ({})", index == 0 ? ":" : ",", excerpt(label.name),
                          format_count(label.messages));
  }
  if (header.labels.size() > kLabelsShown) labels += ", ...";

  job.note(model);
  job.note(labels);
  if (const std::optional<double> threshold = header.threshold({})) {
    job.note(fmt::format(
        "'{}' needs a probability above {:.6g}, for a false positive rate of {} at most",
        excerpt(header.positive_name()), probability_of(*threshold),
        options.max_false_positive_rate.value_or(0)));
  }
}

class TrainCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_labelled_input(flags, input_);
    training_.declare(flags);
    flags.real("--max-false-positive-rate",
               "Set the threshold so that at most this share of other messages gets that label",
               training_.max_false_positive_rate, 0, 1);
    flags.group("Output");
    Flag& output = flags.text("-o,--output", "MODEL", "Where the model goes", job_.output);
    output.use = PathUse::kWritten;
    output.required = true;
    flags.toggle("--append", "Add the messages to that model, which is Naive Bayes", append_);
    flags.toggle("--remove", "Take them out of it again", remove_);
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
  }

  ExitStatus run() override {
    if (append_ && remove_) throw Error("give --append or --remove, not both");
    if (job_.hadoop && (append_ || remove_)) {
      throw Error(
          "--hadoop writes a new model; to change one, copy it down and leave --hadoop out");
    }
    Job job(job_);
    job.uses_ids = false;
    const std::optional<File> lock =
        append_ || remove_ ? lock_path(job_.output, IfLocked::kWait) : std::nullopt;
    std::optional<StoredModel> old;
    if (append_ || remove_) {
      old = StoredModel::read(view(read_file(job_.output)), job_.output);
      training_.require_same(old->header.options, job_.output);
    }
    const TrainOptions options = old ? old->header.options : training_.options();
    read_messages(job, input_, options);
    File& file = job_.output == "-"
                     ? job.results()
                     : job.files().add(job.output(), OutputFiles::Durability::kSynced);
    const StoredModel model =
        old ? update_classifier(job.runner(), *old, append_ ? Update::kAdd : Update::kRemove)
            : train_classifier(job.runner(), options);
    model.write(file);
    describe(model.header, model.features(), job);
    if (old && options.selects()) job.note("The features stay those that were selected at first");
    if (old && options.calibrates()) job.note("The calibration stays that of the first training");
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  InputOptions input_;
  TrainingFlags training_;
  JobFlags job_;
  bool append_ = false;
  bool remove_ = false;
};

const Registration kTrain({
    .place = 80,
    .name = "train",
    .summary = "Learn a spam filter or any text classifier",
    .examples =
        "thresher train messages.tsv -o spam.model   # label<TAB>text\n"
        "thresher train messages.tsv --max-false-positive-rate 0.001 -o spam.model\n"
        "thresher train mail/ --label-from folder --algorithm nb -o mail.model\n"
        "thresher train reported.tsv --append -o mail.model\n"
        "thresher train spam.seq ham.seq --label-from file --preset multifactor -o sms.model",
    .make = make_command<TrainCommand>,
});

}  // namespace
}  // namespace thresher
