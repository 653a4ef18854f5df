#include "hadoop/task_runner.h"

#include <algorithm>
#include <filesystem>
#include <list>
#include <map>

#include "hadoop/block_transport.h"
#include "hadoop/packing.h"
#include "hadoop/stage_part.h"
#include "hadoop/task_report.h"
#include "input/open_files.h"
#include "output/row_sink.h"

namespace thresher {
namespace {

// What the job takes for its file of results. A row format may write its header long before it is
// known whether this task's stage is the one with the rows.
class PartFile final : public File {
 public:
  PartFile() : File(File::scratch(".")) {}

  void write(std::string_view bytes) override {
    if (part_) {
      part_->write(bytes);
    } else {
      File::write(bytes);
    }
  }

  void begin(Gateway& gateway, const std::string& name) {
    Bytes header(size());
    read_at(0, header);
    part_.emplace(gateway, name).write(view(header));
  }
  void flush() { part_.value().flush(); }

 private:
  std::optional<PieceSink> part_;
};

class ReportedOutput final : public Sink {
 public:
  ReportedOutput(size_t index, Sink& stream) : index_(index), stream_(stream) {}
  void write(std::string_view bytes) override { report_output(index_, bytes, stream_); }

 private:
  size_t index_;
  Sink& stream_;
};

// Sends each effect of a task's part of a stage on its way.
class Dispatch {
 public:
  Dispatch(const TaskContext& task, PartFile& rows, const std::string& output,
           std::span<Sink* const> outputs, const Shuffle* fed)
      : task_(task),
        rows_(rows),
        fed_(fed),
        shuffle_(task.gateway, task.part, fed != nullptr ? task.plan.reducers : 0,
                 task.plan.boundaries),
        delivery_(task.gateway, file(kDelivery)),
        account_file_(task.gateway, file(kAccount)) {
    for (Sink* const sink : outputs) {
      if (is_written_in_parts(sink, output)) {
        row_sink_ = static_cast<RowSink*>(sink);
        outputs_.push_back(sink);
        rows_.begin(task.gateway, fmt::format("{}/part-{:05}{}", kRowsFolder, task.part,
                                              std::filesystem::path(output).extension().string()));
      } else {
        Sink& stream = dynamic_cast<Findings*>(sink) != nullptr ? account_ : delivery_;
        outputs_.push_back(&reported_.emplace_back(outputs_.size(), stream));
      }
    }
  }

  StagePart part(uint64_t stage) {
    return {stage, task_.part, outputs_,
            [this](uint64_t shuffle, BlockOrder order, const Block& block) {
              emit(shuffle, order, block);
            }};
  }

  [[noreturn]] void finish(StageResult result, TaskSummary summary) {
    if (row_sink_ != nullptr) {
      row_sink_->finish();
      rows_.flush();
    }
    for (auto& [shuffle, blocks] : stored_) blocks.flush();
    result.counters.add(counter::kShuffledBytes, shuffle_.bytes_sent());
    result.counters.add(counter::kStoredBytes, stored_bytes_);
    for (const auto& [name, count] : result.counters) {
      task_.gateway.count(name, count);
      summary.counter_names.push_back(name);
      summary.counts.push_back(count);
    }
    summary.shared = view(result.shared);
    report_ending(view(archived(summary)), account_);
    report_ending(view(archived(samples_)), delivery_);
    for (PieceSink* const stream : {&account_, &account_file_, &delivery_}) stream->flush();
    task_.finish();
  }

 private:
  std::string file(std::string_view kind) const { return task_file(kind, task_.side, task_.part); }

  void emit(uint64_t shuffle, BlockOrder order, const Block& block) {
    const std::scoped_lock lock(shuffle_mutex_);
    if (fed_ != nullptr && shuffle == number_of(*fed_)) {
      shuffle_.send(order, block);
      return;
    }
    const auto store = [this, name = file(shuffle_kind(shuffle))](std::string_view piece) {
      task_.gateway.write(name, piece);
      stored_bytes_ += piece.size();
    };
    pack_block(order, block, stored_.try_emplace(shuffle, store).first->second);
    samples_.resize(std::max(samples_.size(), shuffle + 1));
    samples_[shuffle].add(block);
  }

  const TaskContext& task_;
  PartFile& rows_;
  const Shuffle* fed_;  // The one that goes through Hadoop's shuffle. The others are stored.
  std::mutex shuffle_mutex_;
  ShuffleWriter shuffle_;
  std::map<uint64_t, PieceSink> stored_;
  uint64_t stored_bytes_ = 0;
  ShuffleSamples samples_;
  PieceSink delivery_;
  PieceSink account_file_;
  // This job's reducers cannot wait for the file.
  PieceSink account_{[this](std::string_view piece) {
    account_file_.write(piece);
    const std::scoped_lock lock(shuffle_mutex_);
    shuffle_.announce(piece);
  }};
  std::list<ReportedOutput> reported_;
  std::vector<Sink*> outputs_;
  RowSink* row_sink_ = nullptr;
};

class TaskRunner final : public ClusterRunner {
 public:
  TaskRunner(LocalRunner& here, ClusterOptions options, const TaskContext& task)
      : ClusterRunner(here),
        options_(std::move(options)),
        task_(task),
        journal_(task.gateway.open(task.job_folder + "/journal")),
        pulled_(task.gateway.pull()) {}

  std::string output() const override {
    return "output" + std::filesystem::path(options_.output).extension().string();
  }
  std::string fetch(const std::string& path) override { return task_.shipped(path); }
  File* rows() override { return &rows_; }

  StageResult map(const MapStage& stage) override {
    if (stages_++ < task_.plan.earlier_stages) return recall(stage.outputs);
    if (task_.side == Side::kReduce) {
      StageResult result = take_accounts(pulled_, task_.plan.mappers, stage.outputs);
      input().log.check_fields();
      return result;
    }
    const Split& split = task_.split;
    std::string log;
    const std::unique_ptr<Source> source =
        open_stored_files(input().options, task_.gateway, split.files, log);
    local().read_from(*source);
    Dispatch dispatch(task_, rows_, options_.output, stage.outputs, stage.feeds);
    StageResult result =
        dispatch.part(stages_).map(local(), stage, split.unnumbered, input().ids_matter);
    dispatch.finish(std::move(result), {.read_log = log, .skip_reasons = local().skip_reasons()});
  }

  StageResult reduce(Shuffle& /*shuffle*/, const ReduceStage& stage) override {
    if (stages_++ < task_.plan.earlier_stages) return recall(stage.outputs);
    const std::unique_ptr<Shuffle> blocks = local().make_shuffle();
    auto& held = static_cast<LocalShuffle&>(*blocks);
    // Not by the memory that is free, so that a later task with these blocks cuts the same slices.
    const size_t workers =
        std::clamp<size_t>(options_.run.memory / (64 * kMiB), 1, options_.run.threads);
    held.slicing = {options_.run.memory / 4 / workers, workers};
    unpack_blocks(pulled_, held);
    Dispatch dispatch(task_, rows_, options_.output, stage.outputs, nullptr);
    StageResult result = dispatch.part(stages_).reduce(local(), held, stage);
    result.counters.add(counter::kSpilledBytes, local().totals()[counter::kSpilledBytes]);
    dispatch.finish(std::move(result), {});
  }

 private:
  StageResult take_accounts(StreamReader& in, uint64_t tasks, std::span<Sink* const> outputs) {
    StageResult result;
    for (; tasks > 0; --tasks) take_account(in, outputs, result);
    return result;
  }

  StageResult recall(std::span<Sink* const> outputs) {
    return take_accounts(journal_, unarchived<uint64_t>(view(unpack(journal_))), outputs);
  }

  ClusterOptions options_;
  const TaskContext& task_;
  StreamReader journal_;
  StreamReader pulled_;
  PartFile rows_;
  uint64_t stages_ = 0;
};

}  // namespace

std::unique_ptr<ClusterRunner> make_task_runner(LocalRunner& local, const ClusterOptions& options,
                                                const TaskContext& task) {
  return std::make_unique<TaskRunner>(local, options, task);
}

}  // namespace thresher
