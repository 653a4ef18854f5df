#include "base/units.h"
#include "cli/analysis_flags.h"
#include "cli/command.h"
#include "cli/input_flags.h"
#include "cli/job.h"
#include "index/index_writer.h"

namespace thresher {
namespace {

class IndexCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_input(flags, input_);
    analysis_.declare(flags);
    flags.group("Index");
    flags.text("-o,--output", "DIR", "The index's folder", job_.output).required = true;
    flags.toggle("--append", "Add to the index, replacing documents with the same ids", append_);
    flags.toggle("--replace", "Start again, if there is an index already", replace_);
    flags.toggle("--no-store", "Leave the text out, and with it the snippets", no_store_);
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
  }

  ExitStatus run() override {
    if (append_ && replace_)
      throw Error("--append and --replace contradict each other; choose one");
    if (job_.hadoop && (append_ || replace_)) {
      throw Error(
          "--hadoop writes a new index; to change one, copy it down and leave --hadoop out");
    }
    if (job_.output == "-") throw Error("-o: an index is a folder; name one");
    if (!job_.hadoop) refuse_index_files(job_.output, {job_.stats});
    Job job(job_);
    const std::string folder = job.output();
    const WriteMode mode =
        append_ ? WriteMode::kAppend : (replace_ ? WriteMode::kReplace : WriteMode::kCreate);
    IndexWriter writer(folder, mode, {analysis_.options(), !no_store_});
    analysis_.require_same(writer.settings().analysis, folder);
    if (no_store_ && writer.settings().stores_text) {
      throw Error("{}: this index stores text; leave --no-store out, or use --replace", folder);
    }

    input_.require_utf8 = reads_unicode(writer.settings().analysis.tokenizer);
    job.read(input_);
    try {
      writer.add(job.runner());
    } catch (const DuplicateId& fault) {
      if (job_.hadoop) throw;
      throw with_places(fault, input_, job_.run.threads);
    }
    writer.commit(job.runner());
    if (append_) {
      job.note(fmt::format("Replaced {}; the index now has {}",
                           format_count(job.runner().totals()[counter::kReplaced], "document"),
                           format_count(writer.documents())));
    }
    job.runner().totals().add("segments", writer.segments());
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  InputOptions input_;
  AnalysisFlags analysis_{"auto"};
  JobFlags job_;
  bool append_ = false;
  bool replace_ = false;
  bool no_store_ = false;
};

const Registration kIndex({
    .place = 30,
    .name = "index",
    .summary = "Build a search index, or add to one",
    .examples = "thresher index articles/ -o articles.index\n"
                "thresher index today.jsonl -o articles.index --append",
    .make = make_command<IndexCommand>,
});

}  // namespace
}  // namespace thresher
