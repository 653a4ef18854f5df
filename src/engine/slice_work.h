// The tasks of a local reduce stage.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/block_store.h"
#include "engine/scheduler.h"

namespace thresher {

// Holds a shuffle's blocks still, having spilled enough of them to leave its reducers room.
class PinnedShuffle {
 public:
  PinnedShuffle(LocalShuffle& shuffle, size_t free_memory);
  ~PinnedShuffle() { shuffle_.unpin(); }
  PinnedShuffle(const PinnedShuffle&) = delete;
  PinnedShuffle& operator=(const PinnedShuffle&) = delete;

  std::span<const StoredBlock* const> blocks() const { return blocks_; }

 private:
  LocalShuffle& shuffle_;
  std::vector<const StoredBlock*> blocks_;
};

// Stretches of consecutive blocks, in each of which few enough overlap to be merged at once.
using Runs = std::vector<std::span<const StoredBlock* const>>;
Runs cut_into_runs(std::span<const StoredBlock* const> blocks, Slicing slicing);

// A Schedule::next that reduces the slices of each run in turn. The arguments must outlive it.
std::function<Work()> slice_work(const Runs& runs, const ReduceStage& stage, Slicing slicing);

// Copies every entry to `merged`, so that a run becomes blocks that follow one another in key
// order.
ReduceStage merge_stage(Shuffle& merged);

}  // namespace thresher
