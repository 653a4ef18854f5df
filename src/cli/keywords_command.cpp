#include <optional>

#include "base/units.h"
#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "cli/job.h"
#include "cli/term_flags.h"
#include "keywords/keyword_rows.h"
#include "keywords/keywords.h"

namespace thresher {
namespace {

class KeywordsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_input(flags, input_);
    analysis_.declare(flags);
    flags.group("Keywords");
    flags.count("-k,--top", "Keywords for each document, at most (default 10)", options_.count, 1);
    flags.add("--max-words", "N", "Words in a keyword, from 1 to 8 (default 4)",
              [this](const std::string& typed) {
                options_.max_words =
                    static_cast<uint32_t>(parse_count(typed, 1, KeywordOptions::kLongestPhrase));
              });
    flags.choice("--method", "phrases as written (default), or single stems by TF-IDF",
                 kKeywordMethods, options_.method);
    declare_document_frequencies(flags, options_.limits);
    flags.text("--model", "FILE", "Weigh against a model from tfidf --save-model", model_).use =
        PathUse::kRead;
    job_.declare_rows(flags);
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
    flags.preset("catalog", "--method stems --titles no");
  }

  ExitStatus run() override {
    Job job(job_);
    const RowFormat format = job_.row_format();
    options_.analysis = analysis_.options();
    std::optional<TfidfModel> model;
    if (!model_.empty()) adopt(model.emplace(job.model_path(model_)).settings());
    input_.require_utf8 = reads_unicode(options_.analysis.tokenizer);
    job.read(input_);
    list_keywords(job.runner(), options_, model ? &*model : nullptr, format, job.results());
    job.note("Chose " + format_count(job.runner().totals()[counter::kKeywords], "keyword"));
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  void adopt(const TfidfSettings& model) {
    analysis_.require_same(model.analysis, model_);
    if (model.ngrams.least != 1) {
      throw Error("{}: it holds no single words; save a model whose --ngrams start at 1", model_);
    }
    if (options_.limits != TermLimits()) {
      throw Error("--model fixes the terms: leave out --min-df and --max-df");
    }
    options_.analysis = analysis_for_model(model.analysis, options_);
  }

  InputOptions input_;
  AnalysisFlags analysis_{"auto"};
  JobFlags job_;
  KeywordOptions options_;
  std::string model_;
};

const Registration kKeywords({
    .place = 60,
    .name = "keywords",
    .summary = "Each document's best words and phrases",
    .examples = "thresher keywords articles/\n"
                "thresher keywords news.jsonl -k 5 --max-words 2 -o keywords.jsonl\n"
                "thresher keywords today.txt --model archive.tfidf\n"
                "thresher keywords articles/ --preset catalog --min-df 2 --max-df 0.5",
    .make = make_command<KeywordsCommand>,
});

}  // namespace
}  // namespace thresher
