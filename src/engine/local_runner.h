#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory.h"
#include "engine/stage.h"
#include "input/source.h"

namespace thresher {

// None of these changes a job's result.
struct RunOptions {
  static constexpr uint64_t kLeastMemory = 128 * kMiB;

  size_t threads = 0;    // Zero: the cores available.
  uint64_t memory = 0;   // A ceiling on the resident size. Zero: half of what is free, up to 4 GiB.
  std::string temp_dir;  // Empty: TMPDIR, or else /var/tmp.
  // Called by one thread at a time with a stage's name and the fraction done, which is zero if the
  // whole is unknown. Throws to stop the job.
  std::function<void(std::string_view, double)> progress;
};

class BlockStore;
struct Schedule;

// Runs a job on this machine's cores. Blocks stay in memory until it is wanted for something else.
// The ceiling holds while the runner lives, so make it before anything large.
class LocalRunner final : public Runner {
 public:
  static constexpr size_t kSkipsReported = 5;

  explicit LocalRunner(RunOptions options);
  ~LocalRunner() override;
  LocalRunner(const LocalRunner&) = delete;
  LocalRunner& operator=(const LocalRunner&) = delete;

  // Sets what the next map stage reads. It must outlive that stage.
  void read_from(Source& source) { source_ = &source; }

  std::unique_ptr<Shuffle> make_shuffle() override;
  StageResult map(const MapStage& stage) override;
  StageResult reduce(Shuffle& shuffle, const ReduceStage& stage) override;
  StageResult for_each(std::string_view name, uint64_t count,
                       const std::function<void(Task&)>& work,
                       std::span<Sink* const> outputs) override;
  size_t free_memory() const override;
  Counters& totals() override { return totals_; }

  const std::string& temp_dir() const { return options_.temp_dir; }
  // The place and cause of the first few records that were skipped.
  std::vector<std::string> skip_reasons() const;

 private:
  Schedule plan(std::string_view name, std::span<Sink* const> outputs, size_t free);
  StageResult run(const Schedule& schedule);
  void map_chunk(const MapStage& stage, Chunk& chunk, Mapper& mapper, Task& task, size_t memory);

  RunOptions options_;
  size_t budget_;          // What may be charged.
  size_t charged_before_;  // By others, before this runner.
  std::unique_ptr<BlockStore> store_;
  MemoryCeiling ceiling_;
  Source* source_ = nullptr;
  uint64_t stages_ = 0;
  Counters totals_;
  std::mutex skips_mutex_;
  std::map<uint64_t, std::vector<std::string>> skips_;  // By task.
};

}  // namespace thresher
