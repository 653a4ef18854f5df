#include "hadoop/client_runner.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/units.h"
#include "hadoop/cluster_output.h"
#include "hadoop/driver.h"
#include "hadoop/job_settings.h"
#include "hadoop/packing.h"
#include "hadoop/rehearsal.h"
#include "hadoop/splits.h"
#include "hadoop/stage_part.h"
#include "hadoop/submission.h"
#include "hadoop/task_report.h"
#include "input/file_list.h"

namespace thresher {
namespace {

namespace fs = std::filesystem;

// The blocks that tasks have left on the cluster for a later job.
struct StoredShuffle {
  std::vector<StoredFile> files;
  KeySample keys;
};

struct FinishedJob {
  std::string out;  // The folder of what its tasks left.
  uint64_t mappers;
  uint64_t reducers;
};

// The same stream, which writes whatever is read from it to `copy`.
StreamReader copying(StreamReader from, Sink& copy) {
  class CopiedStream final : public ByteStream {
   public:
    CopiedStream(StreamReader in, Sink& out) : in_(std::move(in)), out_(out) {}
    size_t read_some(std::span<char> into) override {
      const size_t count = in_.peek_some().copy(into.data(), into.size());
      in_.consume(count);
      out_.write({into.data(), count});
      return count;
    }
    bool silent() override { return false; }

   private:
    StreamReader in_;
    Sink& out_;
  };
  BufferPool& pool = from.pool();
  return {std::make_unique<CopiedStream>(std::move(from), copy), pool};
}

class ClientRunner final : public ClusterRunner {
 public:
  ClientRunner(LocalRunner& here, ClusterOptions options)
      : ClusterRunner(here),
        options_(std::move(options)),
        settings_(options_),
        driver_(here.temp_dir(), settings_.for_hadoop),
        gateway_(driver_.gateway()),
        destination_(gateway_, options_.output, driver_.folder() + "/output"),
        journal_(File::create(driver_.folder() + "/journal")) {
    for (const std::string& path : options_.local_files) ship_local(path);
  }

  void read(const InputOptions& options, bool ids_matter,
            std::span<const std::string> outputs) override {
    ClusterRunner::read(options, ids_matter, outputs);
    for (const std::string& path : outputs) destination_.require_free(path);
    const std::vector<StoredFile> files = find_cluster_files(gateway_, options, input().log);
    for (const StoredFile& file : files) input_size_ += file.size;
    splits_ = plan_splits(files, settings_.split_size, [&](const StoredFile& file) {
      const bool can_cut = can_be_cut(options, gateway_, file);
      if (!can_cut) uncut_.push_back(file.path);
      return can_cut;
    });
  }

  std::string fetch(const std::string& path) override {
    const bool is_local = fs::exists(path);
    const std::optional<ClusterEntry> remote = gateway_.find(path);
    if (!is_local) {
      if (!remote) throw Error("{}: there is no such file, here or on the cluster", path);
      std::string copy = add_to_kit(path);
      File file = File::create(copy);
      copy_stream(gateway_.open(path), file);
      return copy;
    }
    ship_local(path);
    if (remote && (remote->size != fs::file_size(path) ||
                   view(gateway_.read_whole(path)) != view(read_file(path)))) {
      throw Error(
          "{}: the cluster has another file of this name; say which with file://{} or hdfs://{}",
          path, fs::absolute(path).string(), remote->path);
    }
    return path;
  }

  StageResult map(const MapStage& stage) override {
    if (input().options.skip_errors) number_splits();
    try {
      return run_map(stage);
    } catch (const NumbersNeeded&) {
      number_splits();
      return run_map(stage);
    }
  }

  StageResult reduce(Shuffle& shuffle, const ReduceStage& stage) override {
    std::optional<FinishedJob> job = std::exchange(fed_, std::nullopt);
    if (!job) {
      const StoredShuffle& stored = stored_[number_of(shuffle)];
      const auto never = [](const StoredFile& /*file*/) { return false; };
      job = run_job(stage.name, MapWork::kForward,
                    plan_splits(stored.files, settings_.split_size, never),
                    settings_.reducers_for(stored.keys.weight()), stored.keys);
      for (uint64_t part = 0; part < job->mappers; ++part) {
        totals().add(counter::kShuffledBytes, number_left(*job, part));
      }
    }
    return settle(*job, Side::kReduce, stage.outputs);
  }

  std::string output() const override { return destination_.staged(); }
  void publish() override { destination_.publish(); }

  std::vector<std::string> describe() const override {
    std::vector<std::string> lines = ClusterRunner::describe();
    if (!uncut_.empty()) {
      lines.push_back(fmt::format("one task read all of {}{}, which cannot be split", uncut_[0],
                                  uncut_.size() > 1 ? " and of each such file" : ""));
    }
    const bool in_process = !ids_.empty() && ids_[0].starts_with("job_local");
    lines.push_back(fmt::format(
        "ran {} on {}: {}", format_count(ids_.size(), "job"),
        in_process ? "this machine alone, as mapreduce.framework.name is not yarn" : "Hadoop",
        comma_list(ids_)));
    return lines;
  }

 private:
  // Returns where to put it.
  std::string add_to_kit(const std::string& typed) {
    files_.push_back({typed, fmt::format("{}-{}", files_.size(), base_name(typed))});
    return driver_.kit() + '/' + files_.back().name;
  }

  void ship_local(const std::string& path) {
    if (!fs::exists(path) || std::ranges::count(files_, path, &ShippedFile::typed) != 0) return;
    if (!fs::is_regular_file(path)) {
      throw Error("{}: --hadoop ships this to the tasks, so it must be an ordinary file", path);
    }
    fs::copy_file(path, add_to_kit(path));
  }

  StageResult run_map(const MapStage& stage) {
    const KeySample keys =
        rehearse(local(), stage, gateway_, input().options, input().ids_matter, splits_);
    const uint64_t reducers = stage.feeds != nullptr ? settings_.reducers_for(input_size_) : 0;
    const FinishedJob job = run_job(stage.name, MapWork::kStage, splits_, reducers, keys);
    if (reducers != 0) fed_ = job;
    StageResult result = settle(job, Side::kMap, stage.outputs);
    input().log.check_fields();
    return result;
  }

  // Tells each split that starts inside a file how many lines or records come before it.
  void number_splits() {
    std::vector<Split> before;
    for (size_t index = 1; index < splits_.size(); ++index) {
      if (splits_[index].unnumbered) before.push_back(splits_[index - 1]);
    }
    if (before.empty()) return;
    const FinishedJob job = run_job("numbering", MapWork::kNumber, before, 0, {});
    for (size_t index = 1, part = 0; index < splits_.size(); ++index) {
      if (!std::exchange(splits_[index].unnumbered, false)) continue;
      splits_[index].files[0].numbers_before =
          splits_[index - 1].files[0].numbers_before + number_left(job, part++);
    }
  }

  FinishedJob run_job(std::string_view name, MapWork work, std::span<const Split> splits,
                      uint64_t reducers, const KeySample& keys) {
    JobPlan plan{work,    options_.command, files_,   input().options,
                 stages_, splits.size(),    reducers, keys.boundaries(reducers)};
    plan.input.paths.clear();
    const std::string folder = fmt::format("{}/job{}", destination_.scratch(), submitted_++);
    const Submission submission{std::string(name),    folder, plan, splits, journal_.name(),
                                options_.run.progress};
    ids_.push_back(submission.run(gateway_));
    totals().add(counter::kHadoopJobs, 1);
    return {folder + "/out", splits.size(), reducers};
  }

  uint64_t number_left(const FinishedJob& job, uint64_t mapper) {
    const std::string path = job.out + '/' + task_file(kAccount, Side::kMap, mapper);
    return unarchived<uint64_t>(view(gateway_.read_whole(path)));
  }

  // Takes in what the tasks of one stage reported, and adds their accounts to the journal.
  StageResult settle(const FinishedJob& job, Side side, std::span<Sink* const> outputs) {
    const uint64_t tasks = side == Side::kMap ? job.mappers : job.reducers;
    std::map<std::string, uint64_t, std::less<>> sizes;
    for (const ClusterEntry& file : gateway_.list(job.out)) {
      sizes.emplace(base_name(file.path), file.size);
    }
    StageResult result;
    pack(view(archived(tasks)), journal_);
    for (uint64_t part = 0; part < tasks; ++part) {
      const auto path = [&](std::string_view kind) {
        return job.out + '/' + task_file(kind, side, part);
      };
      StreamReader account = copying(gateway_.open(path(kAccount)), journal_);
      take_account(account, outputs, result);

      StreamReader delivery = gateway_.open(path(kDelivery));
      const auto samples = unarchived<ShuffleSamples>(view(read_report(delivery, outputs)));
      for (uint64_t shuffle = 0; shuffle < samples.size(); ++shuffle) {
        if (samples[shuffle].weight() == 0) continue;
        const std::string file = path(shuffle_kind(shuffle));
        const auto size = sizes.find(base_name(file));
        if (size == sizes.end()) throw Error("{}: this has gone from the cluster", file);
        stored_[shuffle].files.push_back({file, size->second});
        stored_[shuffle].keys.add(samples[shuffle]);
      }
    }
    if (sizes.contains(kRowsFolder)) {
      destination_.take_parts(fmt::format("{}/{}", job.out, kRowsFolder));
    }
    ++stages_;
    return result;
  }

  ClusterOptions options_;
  JobSettings settings_;
  Driver driver_;
  Gateway& gateway_;
  ClusterOutput destination_;
  File journal_;
  std::vector<ShippedFile> files_;

  uint64_t input_size_ = 0;
  std::vector<Split> splits_;
  std::vector<std::string> uncut_;  // Files that are larger than a split.

  uint64_t stages_ = 0;
  uint64_t submitted_ = 0;
  std::vector<std::string> ids_;    // Of the jobs that succeeded.
  std::optional<FinishedJob> fed_;  // One whose reducers have run the next stage already.
  std::map<uint64_t, StoredShuffle> stored_;
};

}  // namespace

std::unique_ptr<ClusterRunner> make_client_runner(LocalRunner& local, ClusterOptions options) {
  return std::make_unique<ClientRunner>(local, std::move(options));
}

}  // namespace thresher
