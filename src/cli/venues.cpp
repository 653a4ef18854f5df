#include "cli/venues.h"

#include <unistd.h>

#include <algorithm>

#include "cli/host.h"
#include "cli/terminal.h"
#include "hadoop/client_runner.h"
#include "hadoop/packing.h"
#include "hadoop/task_runner.h"
#include "input/open_files.h"

namespace thresher {
namespace {

class MachineVenue : public Venue {
 public:
  MachineVenue(const JobFlags& flags, LocalRunner& local) : flags_(flags), runner_(local) {}

  LocalRunner& runner() final { return runner_; }

  void read(const InputOptions& options, bool /*ids_matter*/,
            std::span<const std::string> outputs) override {
    std::vector<std::string> written(outputs.begin(), outputs.end());
    written.insert(written.end(), {flags_.output, flags_.stats});
    std::erase_if(written, [](const std::string& path) { return path.empty() || path == "-"; });
    source_ = open_files(options, written, flags_.run.threads);
    runner_.read_from(*source_);
  }
  std::string fetch(const std::string& path) final { return path; }
  std::string output() const final { return flags_.output; }

  std::vector<std::string> describe() const final {
    return source_ ? source_->describe() : std::vector<std::string>();
  }
  std::vector<std::string> skip_reasons() const final { return runner_.skip_reasons(); }

 private:
  const JobFlags& flags_;
  LocalRunner& runner_;
  std::unique_ptr<Source> source_;
};

class HostedVenue final : public MachineVenue {
 public:
  HostedVenue(const JobFlags& flags, LocalRunner& local, Host& host)
      : MachineVenue(flags, local), host_(host) {}

  void read(const InputOptions& options, bool ids_matter,
            std::span<const std::string> outputs) override {
    if (host_.input != nullptr) {
      runner().read_from(*host_.input);
    } else {
      MachineVenue::read(options, ids_matter, outputs);
    }
  }
  File* rows() override { return output() == "-" ? host_.results : nullptr; }
  void conclude(std::string_view summary) override {
    host_.summary = summary;
    host_.totals = runner().totals();
  }

 private:
  Host& host_;
};

std::unique_ptr<Venue> cluster_venue(const JobFlags& flags, LocalRunner& local) {
  ClusterOptions options{flags.output_name(),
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

std::unique_ptr<Venue> choose_venue(const JobFlags& flags, LocalRunner& local) {
  Host* const host = Host::current();
  if (flags.hadoop) {
    if (host != nullptr) throw Error("--hadoop is for the thresher command");
    return cluster_venue(flags, local);
  }
  if (flags.reducers || !flags.hadoop_settings.empty()) {
    throw Error("-D and --reducers are for a cluster; add --hadoop, or leave them out");
  }
  if (host != nullptr) return std::make_unique<HostedVenue>(flags, local, *host);
  return std::make_unique<MachineVenue>(flags, local);
}

}  // namespace thresher
