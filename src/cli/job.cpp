#include "cli/job.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/units.h"
#include "cli/host.h"
#include "cli/terminal.h"
#include "formats/ascii.h"
#include "hadoop/client_runner.h"
#include "hadoop/packing.h"
#include "hadoop/task_runner.h"
#include "input/open_files.h"
#include "text/analyser.h"

namespace thresher {
namespace {

constexpr auto kFormatByExtension = std::to_array<Named<RowFormat>>({
    {".csv", RowFormat::kCsv},
    {".jsonl", RowFormat::kJsonLines},
    {".ndjson", RowFormat::kJsonLines},
    {".jsonlines", RowFormat::kJsonLines},
    {".json", RowFormat::kJson},
    {".avro", RowFormat::kAvro},
    {".seq", RowFormat::kSequenceFile},
});

constexpr auto kOtherKinds = std::to_array<std::string_view>(
    {".gz", ".zst", ".bz2", ".xz", ".zip", ".npz", ".npy", ".mtx", ".parquet", ".xlsx", ".html"});

bool prints_to_terminal(const JobFlags& flags) {
  return flags.output == "-" &&
         (flags.hadoop ? flags.invocation->on_terminal : isatty(STDOUT_FILENO) != 0);
}

// Clears the bar before rows reach the same terminal, and keeps it away from then on.
class TerminalResults final : public File {
 public:
  TerminalResults() : File(File::standard_output()) {}
  void write(std::string_view bytes) override {
    if (!bytes.empty()) end_progress();
    File::write(bytes);
  }
};

// On a cluster the output is often a folder, and may be typed as one.
std::string without_last_slash(const std::string& path) {
  return path.substr(0, std::max<size_t>(path.find_last_not_of('/') + 1, 1));
}

RunOptions run_options(const JobFlags& flags) {
  RunOptions options = flags.run;
  if (!flags.quiet && isatty(STDERR_FILENO) != 0) options.progress = show_progress;
  if (const Host* const host = Host::current()) options.progress = host->progress;
  if (flags.hadoop && options.memory == 0) options.memory = ClusterOptions::kUsualMemory;
  if (const TaskContext* const task = TaskContext::current()) {
    options.threads = std::max<size_t>(options.threads, 1);
    options.temp_dir = ".";
    options.progress = [task](std::string_view /*stage*/, double done) {
      task->gateway.report(done);
    };
  }
  return options;
}

std::unique_ptr<ClusterRunner> cluster_runner(const JobFlags& flags, LocalRunner& local) {
  if (!flags.hadoop) {
    if (flags.reducers || !flags.hadoop_settings.empty()) {
      throw Error("-D and --reducers are for a cluster; add --hadoop, or leave them out");
    }
    return nullptr;
  }
  if (Host::current() != nullptr) throw Error("--hadoop is for the thresher command");
  ClusterOptions options{without_last_slash(flags.output),
                         flags.hadoop_settings,
                         flags.reducers,
                         run_options(flags),
                         std::string(view(archived(*flags.invocation))),
                         flags.invocation->files_read};
  options.run.threads = std::max<size_t>(options.run.threads, 1);
  const TaskContext* const task = TaskContext::current();
  return task != nullptr ? make_task_runner(local, options, *task)
                         : make_client_runner(local, std::move(options));
}

}  // namespace

void JobFlags::declare_rows(Flags& flags) {
  flags.group("Output");
  flags.text("-o,--output", "PATH", "Where the results go (default: standard output)", output).use =
      PathUse::kWritten;
  flags.choice("--format", "Default: by the extension of -o, else a table on a terminal, else TSV",
               kRowFormats, format);
}

void JobFlags::declare_resources(Flags& flags) {
  flags.group("Running");
  flags.count("--threads", "Default: the cores available", run.threads, 1);
  flags.add(
      "--memory", "SIZE",
      "A ceiling on resident memory, 128M or more (default: half of what is free, up to 4G)",
      [this](const std::string& size) { run.memory = std::max<uint64_t>(parse_size(size), 1); });
  flags.text("--temp-dir", "DIR", "Where to spill (default: TMPDIR, else /var/tmp)", run.temp_dir);
  flags.text("--stats", "FILE", "Write the job's counters as JSON", stats).use = PathUse::kWritten;
  flags.toggle("-q,--quiet", "No progress and no summary", quiet);
}

void JobFlags::declare_cluster(Flags& flags, const Invocation& started) {
  invocation = &started;
  flags.group("Hadoop");
  flags.toggle(
      "--hadoop",
      "Run on the cluster, where INPUT and -o are; a task has --memory (1G) and --threads (1)",
      hadoop);
  flags.count("--reducers", "Default: one for each 512M", reducers, 1);
  flags
      .add("-D,--define", "NAME=VALUE", "A setting for Hadoop; may be repeated",
           [this](const std::string& setting) {
             if (setting.find('=') == std::string::npos) {
               throw Error("'{}' is not NAME=VALUE", setting);
             }
             hadoop_settings.push_back(setting);
           })
      .repeats = true;
}

std::string JobFlags::output_extension() const {
  return to_lower(std::filesystem::path(without_last_slash(output)).extension().string());
}

RowFormat JobFlags::row_format(RowFormat on_terminal) const {
  if (format) return *format;
  const std::string extension = output_extension();
  for (const auto& [known, value] : kFormatByExtension) {
    if (known == extension) return value;
  }
  if (std::ranges::find(kOtherKinds, extension) != kOtherKinds.end()) {
    throw Error("{}: this command does not write {} files; use .tsv, .csv, .jsonl or --format",
                output, extension);
  }
  return prints_to_terminal(*this) ? on_terminal : RowFormat::kTsv;
}

Job::Job(const JobFlags& flags)
    : flags_(flags),
      runner_(run_options(flags)),
      cluster_(cluster_runner(flags, runner_)),
      stats_(flags.stats.empty() ? nullptr : &files_.add(flags.stats)) {}

Job::~Job() = default;

Runner& Job::runner() {
  if (cluster_) return *cluster_;
  return runner_;
}

std::string Job::model_path(const std::string& typed) {
  return cluster_ ? cluster_->fetch(typed) : typed;
}

std::string Job::output() const { return cluster_ ? cluster_->output() : flags_.output; }

void Job::read(const InputOptions& input, std::vector<std::string> other_outputs) {
  if (cluster_) {
    cluster_->read(input, uses_ids, other_outputs);
    return;
  }
  if (const Host* const host = Host::current(); host != nullptr && host->input != nullptr) {
    runner_.read_from(*host->input);
    return;
  }
  other_outputs.insert(other_outputs.end(), {flags_.output, flags_.stats});
  std::erase_if(other_outputs, [](const std::string& path) { return path.empty() || path == "-"; });
  source_ = open_files(input, other_outputs, flags_.run.threads);
  runner_.read_from(*source_);
}

File& Job::results() {
  if (cluster_ && cluster_->rows() != nullptr) return *cluster_->rows();
  if (const Host* const host = Host::current(); host != nullptr && flags_.output == "-") {
    return *host->results;
  }
  if (!prints_to_terminal(flags_)) return files_.add(output());
  static TerminalResults terminal;
  return terminal;
}

void Job::finish() {
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start_;
  if (stats_ != nullptr) {
    std::string json = "{\n";
    for (const auto& [name, total] : runner().totals()) {
      json += fmt::format("  \"{}\": {},\n", name, total);
    }
    stats_->write(json + fmt::format("  \"seconds\": {:.6f}\n}}\n", seconds.count()));
  }
  files_.commit();
  if (cluster_) cluster_->publish();
  if (Host* const host = Host::current()) {
    host->summary = summary(seconds.count());
    host->totals = runner().totals();
  }
  if (!flags_.quiet) print_message(summary(seconds.count()));
}

std::string Job::summary(double seconds) {
  const Counters& totals = runner().totals();
  std::string text;
  if (cluster_ || source_) {
    for (const std::string& line : cluster_ ? cluster_->describe() : source_->describe()) {
      text += line + '\n';
    }
  }
  if (const uint64_t skipped = totals[counter::kSkipped]; skipped != 0) {
    text += fmt::format("Skipped {} that could not be read:\n", format_count(skipped, "record"));
    for (const std::string& reason : cluster_ ? cluster_->skip_reasons() : runner_.skip_reasons()) {
      text += "  " + reason + '\n';
    }
  }
  if (const uint64_t dropped = totals[counter::kLongWords]; dropped != 0) {
    text += fmt::format("Dropped {} of over {} bytes\n", format_count(dropped, "word"),
                        Analyser::kLongestWord);
  }
  for (const std::string& line : notes_) text += line + '\n';

  text += fmt::format("{} ({})", format_count(totals[counter::kDocuments], record_noun),
                      format_size(totals[counter::kBytes]));
  for (const auto& [name, noun] :
       {std::pair(counter::kTokens, "token"), {counter::kTerms, "term"}}) {
    if (totals[name] != 0) text += ", " + format_count(totals[name], noun);
  }
  text += fmt::format(" in {:.2f} s", seconds);
  if (const uint64_t spilled = totals[counter::kSpilledBytes]; spilled != 0) {
    text += fmt::format("; spilled {}", format_size(spilled));
  }
  return text;
}

}  // namespace thresher
