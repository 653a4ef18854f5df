#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "cli/job.h"
#include "index/index_listing.h"

namespace thresher {
namespace {

class PostingsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_input(flags, input_);
    analysis_.declare(flags);
    job_.declare_rows(flags);
    flags
        .add("--term", "WORD", "List only this word's term; may be repeated",
             [this](const std::string& word) { options_.terms.push_back(word); })
        .repeats = true;
    flags.toggle("--positions", "Add where each term stands, in words from 0", options_.positions);
    flags.choice("--layout", "A row a posting (default), or a line a term", kPostingsLayouts,
                 options_.layout);
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
    flags.preset("hadoop", "--tokenizer ascii --layout hadoop --file-ids basename --titles no");
    flags.preset("hadoop-offsets",
                 "--tokenizer whitespace --layout hadoop-offsets --file-ids basename --titles no");
  }

  ExitStatus run() override {
    Job job(job_);
    const bool plain = options_.layout != PostingsLayout::kRows;
    const RowFormat format = job_.row_format(plain ? RowFormat::kTsv : RowFormat::kTable);
    if (const auto index = std::ranges::find_if(input_.paths, is_index);
        index != input_.paths.end() && !job_.hadoop) {
      list_index(*index, format, job);
    } else {
      options_.analysis = analysis_.options();
      input_.require_utf8 = reads_unicode(options_.analysis.tokenizer);
      job.read(input_);
      list_postings(job.runner(), options_, format, job.results());
    }
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  void list_index(const std::string& folder, RowFormat format, Job& job) {
    if (input_.paths.size() > 1) throw Error("{}: an index is listed alone; name only it", folder);
    refuse_index_files(folder, {job_.output, job_.stats});
    const IndexReader index(folder);
    analysis_.require_same(index.settings().analysis, folder);
    list_postings(job.runner(), index, options_, format, job.results());
    job.note(fmt::format("read the index {}", folder));
  }

  InputOptions input_;
  AnalysisFlags analysis_{"none"};
  JobFlags job_;
  PostingsOptions options_;
};

const Registration kPostings({
    .place = 20,
    .name = "postings",
    .summary = "The inverted index as text",
    .examples = "thresher postings articles/ --term harvest --positions\n"
                "thresher postings articles.index --term harvest\n"
                "thresher postings plays/ --preset hadoop --stop-words stop.txt -o index.txt",
    .make = make_command<PostingsCommand>,
});

}  // namespace
}  // namespace thresher
