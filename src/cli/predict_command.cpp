#include <algorithm>

#include "classify/labelling.h"
#include "cli/classify_flags.h"
#include "cli/command.h"
#include "cli/input_flags.h"

namespace thresher {
namespace {

class PredictCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("MODEL", "A model that train wrote", model_).use = PathUse::kRead;
    declare_input(flags, input_);
    declare_decision(flags, options_.decision);
    job_.declare_rows(flags);
    flags.toggle("--explain", "Add the five features that decided each label", explain_);
    flags.count("--explain-top", "Or that many", options_.explained, 1);
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
  }

  ExitStatus run() override {
    Job job(job_);
    const Classifier classifier = Classifier::open(job.model_path(model_));
    if (explain_ && options_.explained == 0) options_.explained = 5;
    input_.live = !job_.hadoop;
    read_messages(job, input_, classifier.options());
    const RowFormat format = job_.row_format();
    const bool piped = std::ranges::count(input_.paths, "-") != 0;
    label_messages(job.runner(), classifier, options_, format, job.results(), piped);
    note_blind_messages(job);
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  std::string model_;
  InputOptions input_{.named_text_is_lines = true};
  LabellingOptions options_;
  JobFlags job_;
  bool explain_ = false;
};

const Registration kPredict({
    .place = 90,
    .name = "predict",
    .summary = "Label messages",
    .examples = "thresher predict spam.model inbox.txt   # a message a line\n"
                "thresher predict spam.model inbox.jsonl --explain -o labels.jsonl\n"
                "tail -f incoming.log | thresher predict spam.model - --threshold 0.99",
    .make = make_command<PredictCommand>,
});

}  // namespace
}  // namespace thresher
