#include <filesystem>

#include "base/units.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/terminal.h"
#include "formats/faults.h"
#include "index/index_writer.h"

namespace thresher {
namespace {

class DeleteCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.operand("DIR", "The index", folder_);
    flags.operands("ID", "The documents to remove", ids_);
    flags.toggle("--if-present", "Pass over ids that the index lacks, instead of stopping",
                 if_present_);
    job_.declare_resources(flags);
  }

  ExitStatus run() override {
    refuse_index_files(folder_, {job_.stats});
    IndexWriter writer(folder_, WriteMode::kChange);
    const bool quiet = std::exchange(job_.quiet, true);
    Job job(job_);
    const uint64_t before = writer.documents();
    for (const std::string& id : ids_) {
      // A file's id is its normalised path.
      const bool found =
          writer.remove(id) || writer.remove(std::filesystem::path(id).lexically_normal().string());
      if (!found && !if_present_) {
        throw Error(
            "{}: no document has the id '{}', so nothing was deleted; correct it, or add "
            "--if-present",
            folder_, excerpt(id));
      }
    }
    writer.commit(job.runner());
    const uint64_t deleted = before - writer.documents();
    job.runner().totals().add("deleted", deleted);
    job.finish();
    if (!quiet) {
      print_message(fmt::format("Deleted {}; the index now has {}",
                                format_count(deleted, "document"),
                                format_count(writer.documents())));
    }
    return ExitStatus::kDone;
  }

 private:
  std::string folder_;
  std::vector<std::string> ids_;
  bool if_present_ = false;
  JobFlags job_;
};

const Registration kDelete({
    .place = 40,
    .name = "delete",
    .summary = "Remove documents from an index",
    .examples = "thresher delete articles.index articles/draft.txt",
    .make = make_command<DeleteCommand>,
});

}  // namespace
}  // namespace thresher
