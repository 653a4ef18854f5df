#include <optional>

#include "base/units.h"
#include "classify/cross_validation.h"
#include "classify/evaluation_output.h"
#include "cli/classify_flags.h"
#include "cli/command.h"
#include "formats/faults.h"
#include "report/evaluation_page.h"

namespace thresher {
namespace {

void note_unknown_labels(Job& job, const Evaluation& evaluation) {
  constexpr uint64_t kShown = 5;
  std::string names;
  uint64_t labels = 0;
  uint64_t messages = 0;
  for (const LabelScore& score : evaluation.scores()) {
    if (score.known) continue;
    messages += score.messages;
    if (labels++ < kShown)
      names += fmt::format("{}'{}'", labels == 1 ? "" : ", ", excerpt(score.name));
  }
  if (labels == 0) return;
  if (messages == evaluation.messages()) {
    throw Error(
        "the model knows none of these messages' labels: it has '{}' and others, and they "
        "have {}; see --label-field",
        excerpt(*evaluation.known_labels.begin()), names);
  }
  job.note(fmt::format("The model does not know {} ({}); {} counted as wrong",
                       format_count(labels, "label"), names, format_count(messages, "message")));
}

class EvalCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("MODEL", "A model that train wrote; with --folds, leave it out", model_).use =
        PathUse::kRead;
    // With --folds the first operand is an input too, and so may be the only one.
    Flags reading;
    declare_labelled_input(reading, input_);
    for (const Flag& flag : reading.all()) (flags.add({}, {}, {}, {}) = flag).required = false;
    declare_decision(flags, options_.decision);
    flags.group("Cross-validation");
    flags.count("--folds", "Label each of N parts of INPUT by training, as below, on the others",
                folds_, 2);
    training_.declare(flags);
    job_.declare_rows(flags);
    flags
        .text("--report", "X.html", "Also write a page with curves, features and mistakes", report_)
        .use = PathUse::kWritten;
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
  }

  ExitStatus run() override {
    Job job(job_);
    std::optional<Classifier> classifier;
    if (folds_ != 0) {
      input_.paths.insert(input_.paths.begin(), model_);
      training_.max_false_positive_rate = options_.decision.max_false_positive_rate;
    } else {
      if (input_.paths.empty()) throw Error("give a MODEL and its INPUT, or else --folds N");
      classifier = Classifier::open(job.model_path(model_));
      training_.require_same(classifier->options(), model_);
    }
    const TrainOptions training = classifier ? classifier->options() : training_.options();
    const RowFormat format = job_.row_format();
    job.uses_ids = !report_.empty();
    read_messages(job, input_, training, {report_});
    File& results = job.results();
    File* const page = report_.empty() ? nullptr : &job.files().add(report_);
    options_.for_report = page != nullptr;

    Evaluation evaluation;
    if (classifier) {
      evaluate(job.runner(), *classifier, options_, evaluation);
    } else {
      evaluation = cross_validate(job.runner(), folds_, training, options_);
    }
    if (evaluation.messages() == 0) throw Error("there are no labelled messages to evaluate");
    note_unknown_labels(job, evaluation);
    note_blind_messages(job);
    write_evaluation(evaluation, format, results);
    if (page != nullptr) write_evaluation_page(*page, evaluation);
    if (format != RowFormat::kTable) job.note(overview(evaluation));
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  std::string model_;
  InputOptions input_;
  TrainingFlags training_;
  EvaluationOptions options_;
  JobFlags job_;
  uint32_t folds_ = 0;
  std::string report_;
};

const Registration kEval({
    .place = 100,
    .name = "eval",
    .summary = "Precision, recall and F1 of a classifier",
    .examples = "thresher eval spam.model test.tsv --report spam.html\n"
                "thresher eval spam.model test.tsv --format json\n"
                "thresher eval --folds 5 messages.tsv --algorithm cnb",
    .make = make_command<EvalCommand>,
});

}  // namespace
}  // namespace thresher
