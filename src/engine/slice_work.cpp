#include "engine/slice_work.h"

#include <algorithm>
#include <optional>

#include "engine/merged_slice.h"
#include "engine/slice_planner.h"

namespace thresher {
namespace {

// What each overlapping block costs a slice: the pages at its two edges, which are read in part.
constexpr size_t kOverlapCost = 32 * kKiB;
// A slice of this weight is sorted within the cache.
constexpr uint64_t kUsualSlice = kMiB;
constexpr uint64_t kSmallestSlice = 128 * kKiB;

struct ReduceWorkspace final : Workspace {
  explicit ReduceWorkspace(const ReduceStage& stage) : reducer(stage.make_reducer()) {}
  std::unique_ptr<Reducer> reducer;
  MergedSlice slice;
};

class Merger final : public Reducer {
 public:
  explicit Merger(Shuffle& merged) : merged_(merged) {}

  void reduce(Slice& slice, Task& task) override {
    BlockBuilder block({});
    for (const Group& group : slice.groups()) {
      for (const Part& part : group.parts) {
        block.payload().append(slice.payload(part));
        block.add(group.key, part.count, part.origin);
        if (block.size() > task.memory_share() / 4) {
          task.emit(merged_, std::exchange(block, BlockBuilder({})).finish());
        }
      }
    }
    task.emit(merged_, std::move(block).finish());
  }

 private:
  Shuffle& merged_;
};

class SliceFeed {
 public:
  SliceFeed(const Runs& runs, const ReduceStage& stage, Slicing slicing)
      : runs_(runs), stage_(stage), slicing_(slicing) {
    for (const auto run : runs) {
      for (const StoredBlock* block : run) total_weight_ += weight_of(*block);
    }
  }

  Work next() {
    std::optional<SlicePlan> plan;
    while (!planner_ || !(plan = planner_->next(weight_))) {
      if (runs_.empty()) return {};
      start(runs_.front());
      runs_ = runs_.subspan(1);
    }
    const uint64_t weight = plan->weight;
    return {.run =
                [this, plan = std::move(*plan)](std::unique_ptr<Workspace>& workspace, Task& task) {
                  if (!workspace) workspace = std::make_unique<ReduceWorkspace>(stage_);
                  auto& own = static_cast<ReduceWorkspace&>(*workspace);
                  own.slice.load(plan, slicing_.share / 2);
                  own.reducer->reduce(own.slice, task);
                },
            .need = weight > 2 * weight_ ? weight * stage_.expansion : 0,
            .progress = static_cast<double>(weight) / static_cast<double>(total_weight_)};
  }

 private:
  void start(std::span<const StoredBlock* const> run) {
    planner_.emplace(run);
    const uint64_t even =
        std::clamp(total_weight_ / (4 * slicing_.workers), kSmallestSlice, kUsualSlice);
    weight_ = std::min<uint64_t>(std::max(even, greatest_overlap(run) * kOverlapCost),
                                 slicing_.share / stage_.expansion);
  }

  std::span<const Runs::value_type> runs_;
  const ReduceStage& stage_;
  Slicing slicing_;
  uint64_t total_weight_ = 0;
  std::optional<SlicePlanner> planner_;
  uint64_t weight_ = 0;
};

}  // namespace

PinnedShuffle::PinnedShuffle(LocalShuffle& shuffle, size_t free_memory)
    : shuffle_(shuffle), blocks_(shuffle.pin(free_memory / 3)) {
  const bool has_giant = std::ranges::any_of(blocks_, [free_memory](const StoredBlock* block) {
    return block->keys.size() + block->payloads.size() > free_memory / 8;
  });
  if (has_giant) shuffle.pin(0);
}

Runs cut_into_runs(std::span<const StoredBlock* const> blocks, Slicing slicing) {
  const size_t limit = std::max<size_t>(slicing.share / kOverlapCost, 16);
  Runs runs;
  while (!blocks.empty()) {
    size_t size = std::min(limit, blocks.size());
    while (size < blocks.size()) {
      const size_t longer = std::min(2 * size, blocks.size());
      if (greatest_overlap(blocks.first(longer)) > limit) break;
      size = longer;
    }
    runs.push_back(blocks.first(size));
    blocks = blocks.subspan(size);
  }
  return runs;
}

std::function<Work()> slice_work(const Runs& runs, const ReduceStage& stage, Slicing slicing) {
  return [feed = std::make_shared<SliceFeed>(runs, stage, slicing)] { return feed->next(); };
}

ReduceStage merge_stage(Shuffle& merged) { return {.make_reducer = maker<Merger>(merged)}; }

}  // namespace thresher
