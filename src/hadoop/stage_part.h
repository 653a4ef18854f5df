#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/block_store.h"
#include "engine/local_runner.h"

namespace thresher {

// On a cluster a shuffle is only a name: every process makes them in the same order.
struct ClusterShuffle final : Shuffle {
  explicit ClusterShuffle(uint64_t made_before) : number(made_before) {}
  uint64_t number;
};

inline uint64_t number_of(const Shuffle& shuffle) {
  return static_cast<const ClusterShuffle&>(shuffle).number;
}

// The share of a stage that falls to one Hadoop task. The local runner runs it, as many small tasks
// whose numbers and origins take their places among those of the whole stage.
struct StagePart {
  static constexpr uint64_t kMostParts = uint64_t{1} << 18;

  uint64_t stage;
  uint64_t part;
  std::vector<Sink*> outputs;
  // Called by one thread at a time, with a shuffle's number and a block that has entries.
  std::function<void(uint64_t, BlockOrder, const Block&)> emit;

  // With `unnumbered`, throws NumbersNeeded rather than let a line's number reach a message, or,
  // if `ids_matter`, an id.
  StageResult map(LocalRunner& runner, MapStage whole, bool unnumbered, bool ids_matter) const;
  StageResult reduce(LocalRunner& runner, Shuffle& blocks, ReduceStage whole) const;
};

}  // namespace thresher
