// What every batch command does around its job: resources, progress, outputs and the summary.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/output_file.h"
#include "cli/flags.h"
#include "cli/invocation.h"
#include "engine/local_runner.h"
#include "input/input_options.h"
#include "output/row_format.h"

namespace thresher {

class ClusterRunner;

struct JobFlags {
  std::string output = "-";
  std::optional<RowFormat> format;
  RunOptions run;
  bool quiet = false;
  std::string stats;
  bool hadoop = false;
  std::vector<std::string> hadoop_settings;
  std::optional<uint32_t> reducers;
  const Invocation* invocation = nullptr;

  // -o and --format, for a command whose result is rows.
  void declare_rows(Flags& flags);
  // --threads, --memory, --temp-dir, --quiet and --stats.
  void declare_resources(Flags& flags);
  // --hadoop, -D and --reducers. `started` is the command's own member.
  void declare_cluster(Flags& flags, const Invocation& started);

  // The extension of -o, with its dot and in lower case.
  std::string output_extension() const;
  // --format, else by that extension, else `on_terminal` there and TSV elsewhere. Throws Error for
  // an extension that promises something other than rows.
  RowFormat row_format(RowFormat on_terminal = RowFormat::kTable) const;
};

// Make it before loading anything large, so that --memory covers that too.
class Job {
 public:
  explicit Job(const JobFlags& flags);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  Runner& runner();

  // Opens what the next map stage reads. Refuses if -o, --stats or one of `other_outputs` is among
  // it.
  void read(const InputOptions& input, std::vector<std::string> other_outputs = {});

  // Where to read a model that the user named. Under --hadoop it may be on the cluster.
  std::string model_path(const std::string& typed);
  // Where to write what -o names. Under --hadoop, finish() takes it to the cluster from there.
  std::string output() const;
  // The file of -o. This and the others appear when the job finishes.
  File& results();
  OutputFiles& files() { return files_; }

  // Adds a line to the summary.
  void note(std::string line) { notes_.push_back(std::move(line)); }
  // Writes --stats, puts the files in place and prints the summary.
  void finish();

  std::string_view record_noun = "document";  // What the summary calls a record.
  bool uses_ids = true;  // If not, a cluster need not count lines for records that have none.

 private:
  std::string summary(double seconds);

  const JobFlags& flags_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  LocalRunner runner_;
  std::unique_ptr<ClusterRunner> cluster_;  // Under --hadoop.
  std::unique_ptr<Source> source_;
  OutputFiles files_;
  File* stats_;
  std::vector<std::string> notes_;
};

}  // namespace thresher
