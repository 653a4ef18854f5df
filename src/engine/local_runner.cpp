#include "engine/local_runner.h"

#include <algorithm>
#include <cstdlib>

#include "base/machine.h"
#include "base/resident_size.h"
#include "base/units.h"
#include "engine/block_store.h"
#include "engine/scheduler.h"
#include "engine/slice_work.h"

namespace thresher {
namespace {

constexpr size_t kLeastShare = 16 * kMiB;
// Larger batches repeat fewer words, and smaller ones stay in the cache.
constexpr size_t kLargestBatch = 5 * kMiB;
constexpr size_t kSmallestBatch = 256 * kKiB;

RunOptions with_defaults(RunOptions options) {
  if (options.threads == 0) options.threads = available_cores();
  if (options.memory == 0) {
    options.memory =
        std::clamp<uint64_t>(available_memory() / 2, RunOptions::kLeastMemory, 4 * kGiB);
  }
  if (options.memory < RunOptions::kLeastMemory) {
    throw Error("--memory: {} is too little; the least is {}", format_size(options.memory),
                format_size(RunOptions::kLeastMemory));
  }
  if (options.temp_dir.empty()) {
    const char* const folder = std::getenv("TMPDIR");
    options.temp_dir = folder != nullptr && *folder != '\0' ? folder : "/var/tmp";
  }
  return options;
}

uint64_t worst_need(uint64_t bytes, const MapStage& stage) {
  return bytes * stage.expansion * 3 / 2;
}

struct MapWorkspace final : Workspace {
  explicit MapWorkspace(const MapStage& stage) : mapper(stage.make_mapper()) {}
  std::unique_ptr<Mapper> mapper;
};

}  // namespace

LocalRunner::LocalRunner(RunOptions options)
    : options_(with_defaults(std::move(options))),
      budget_(chargeable_under(options_.memory)),
      charged_before_(MemoryCharge::total()),
      store_(std::make_unique<BlockStore>(options_.temp_dir)),
      ceiling_(budget_,
               [this] { return store_->spill(budget_ / 16) || make_room_for_next_task(); }) {
  for (const std::string_view name : {counter::kDocuments, counter::kBytes, counter::kTokens,
                                      counter::kTerms, counter::kSkipped, counter::kSpilledBytes}) {
    totals_.add(name, 0);
  }
}

LocalRunner::~LocalRunner() = default;

std::unique_ptr<Shuffle> LocalRunner::make_shuffle() {
  return std::make_unique<LocalShuffle>(*store_);
}

size_t LocalRunner::free_memory() const {
  const size_t room = budget_ + charged_before_ + store_->spillable();
  return room - std::min(room, MemoryCharge::total());
}

// The workers' shares add up to half of the free memory. The other half holds blocks, and gives way
// to a task that goes over its share.
Schedule LocalRunner::plan(std::string_view name, std::span<Sink* const> outputs, size_t free) {
  const size_t memory = std::max(free, kLeastShare);
  const size_t workers = std::clamp<size_t>(memory / 2 / kLeastShare, 1, options_.threads);
  return {.stage = stages_++,
          .workers = workers,
          .share = memory / 2 / workers,
          .memory = memory / 4 * 3,
          .outputs = outputs,
          .report = [this, name](double fraction) {
            if (options_.progress) options_.progress(name, std::min(fraction, 1.0));
          }};
}

StageResult LocalRunner::run(const Schedule& schedule) {
  StageResult result = run_tasks(schedule);
  totals_.add(result.counters);
  totals_.add(counter::kSpilledBytes, store_->spilled_bytes() - totals_[counter::kSpilledBytes]);
  return result;
}

StageResult LocalRunner::map(const MapStage& stage) {
  const size_t free = free_memory();
  Schedule schedule = plan(stage.name, stage.outputs, free);
  const size_t largest = std::clamp(schedule.share / stage.expansion, 4 * kKiB, kLargestBatch);
  const uint64_t size = source_->size().value_or(0);
  uint64_t left = size;
  schedule.next = [&]() -> Work {
    // Batches shrink toward the end, so that the workers finish together.
    const bool taper = size != 0 && schedule.workers > 1;
    const uint64_t bytes =
        taper ? std::max(left / schedule.workers * 2 / 3, kSmallestBatch) : largest;
    const std::shared_ptr<Chunk> chunk = source_->next(std::min(bytes, largest));
    if (!chunk) return {};
    left -= std::min(left, chunk->stored_size());
    const uint64_t batch = chunk->largest_batch();
    return {
        .run =
            [&, chunk](std::unique_ptr<Workspace>& workspace, Task& task) {
              if (!workspace) workspace = std::make_unique<MapWorkspace>(stage);
              map_chunk(stage, *chunk, *static_cast<MapWorkspace&>(*workspace).mapper, task, free);
            },
        .need = batch > largest + (largest / 4) ? worst_need(batch, stage) : 0,
        .progress =
            size == 0 ? 0 : static_cast<double>(chunk->stored_size()) / static_cast<double>(size)};
  };
  return run(schedule);
}

void LocalRunner::map_chunk(const MapStage& stage, Chunk& chunk, Mapper& mapper, Task& task,
                            size_t memory) {
  task.counters().add(counter::kBytes, chunk.stored_size());
  for (Batch batch = chunk.next(); !batch.empty(); batch = chunk.next()) {
    task.counters().add(counter::kDocuments, batch.size());
    task.counters().add(counter::kSkipped, std::ranges::count_if(batch, &Record::skipped));
    try {
      mapper.map(batch, task);
    } catch (const MemoryExceeded&) {
      const auto largest = std::ranges::max_element(batch, {}, &Record::text_size);
      const uint64_t need = worst_need(largest->text_size(), stage);
      if (need < task.memory_share()) throw;
      throw MemoryExceeded(
          "{}: a document of {} does not fit in --memory {}; it needs up to --memory {}",
          chunk.place(static_cast<size_t>(largest - batch.begin())),
          format_size(largest->text_size()), format_size(options_.memory),
          format_size(options_.memory - memory + std::max(need, 2 * memory)));
    }
    task.offer_output();
  }
  if (std::vector<std::string> reasons = chunk.skip_reasons(); !reasons.empty()) {
    const std::scoped_lock lock(skips_mutex_);
    skips_[task.number()] = std::move(reasons);
    if (skips_.size() > kSkipsReported) skips_.erase(std::prev(skips_.end()));
  }
}

std::vector<std::string> LocalRunner::skip_reasons() const {
  std::vector<std::string> first;
  for (const auto& [task, reasons] : skips_)
    first.insert(first.end(), reasons.begin(), reasons.end());
  first.resize(std::min(first.size(), kSkipsReported));
  return first;
}

StageResult LocalRunner::reduce(Shuffle& shuffle, const ReduceStage& stage) {
  auto& local = static_cast<LocalShuffle&>(shuffle);
  const auto room = [&] {
    const size_t free = free_memory();
    return free - std::min(stage.output_memory, free / 3 * 2);
  };
  // Each round merges neighbouring blocks, until few enough overlap for slices to be small.
  while (true) {
    const PinnedShuffle pinned(local, room());
    Schedule schedule = plan(stage.name, stage.outputs, room());
    if (!local.slicing) local.slicing = {schedule.share, schedule.workers};
    const Runs runs = cut_into_runs(pinned.blocks(), *local.slicing);
    if (runs.size() <= 1) {
      schedule.next = slice_work(runs, stage, *local.slicing);
      return run(schedule);
    }
    LocalShuffle merged(*store_);
    const ReduceStage merge = merge_stage(merged);
    schedule.outputs = {};
    schedule.next = slice_work(runs, merge, *local.slicing);
    run(schedule);
    local.exchange_blocks(merged);
  }
}

StageResult LocalRunner::for_each(std::string_view name, uint64_t count,
                                  const std::function<void(Task&)>& work,
                                  std::span<Sink* const> outputs) {
  Schedule schedule = plan(name, outputs, free_memory());
  schedule.workers = std::clamp<uint64_t>(count, 1, schedule.workers);
  schedule.next = [&, left = count]() mutable -> Work {
    if (left-- == 0) return {};
    return {.run = [&](std::unique_ptr<Workspace>& /*workspace*/, Task& task) { work(task); },
            .progress = 1 / static_cast<double>(count)};
  };
  return run(schedule);
}

}  // namespace thresher
