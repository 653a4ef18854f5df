#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "cli/job.h"
#include "weights/token_listing.h"

namespace thresher {
namespace {

class TokensCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_input(flags, input_);
    analysis_.declare(flags);
    flags.toggle("--pos", "Write each term with its part of speech, as TERM/TAG", options_.tags);
    job_.declare_rows(flags);
    job_.declare_resources(flags);
    flags.preset("sklearn", "--tokenizer sklearn --titles no");
    flags.preset("hadoop",
                 "--tokenizer hadoop --stop-words hadoop --file-ids basename --titles no");
  }

  ExitStatus run() override {
    Job job(job_);
    const RowFormat format = job_.row_format();
    options_.analysis = analysis_.options();
    input_.require_utf8 = reads_unicode(options_.analysis.tokenizer);
    job.read(input_);
    list_tokens(job.runner(), options_, format, job.results());
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  InputOptions input_;
  TokenOptions options_;
  AnalysisFlags analysis_{"none"};
  JobFlags job_;
};

const Registration kTokens({
    .place = 140,
    .name = "tokens",
    .summary = "What the analyser makes of a text: a line of terms a document",
    .examples = "echo 'The cats were running' | thresher tokens - --stem auto --stop-words auto\n"
                "echo '北京图书馆今天开门' | thresher tokens - --pos\n"
                "thresher tokens docs.jsonl -o terms.txt",
    .make = make_command<TokensCommand>,
});

}  // namespace
}  // namespace thresher
