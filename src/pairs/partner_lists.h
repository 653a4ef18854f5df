// The middle stages of `pairs`. Items get places by falling count, and each pair goes to the item
// with the later place. So a very common item has few partners to list, whatever its own count, and
// the counters of the commonest partners share the cache.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "engine/stage.h"
#include "pairs/pair_table.h"

namespace thresher {

// Held to the rules of a Reducer.
class PairConsumer {
 public:
  virtual ~PairConsumer() = default;
  // Some of the pairs that pass, with a before b.
  virtual void take(std::span<const Pair> pairs, Task& task) = 0;
  virtual void end_task(Task& task) = 0;
};

// Counts the pairs of the table's items in `batches`, a shuffle of KeptBaskets, and gives consumers
// those that pass.
PairVerdict count_pairs(Runner& runner, Shuffle& batches, const PairTable& table,
                        const std::function<std::unique_ptr<PairConsumer>()>& make_consumer);

}  // namespace thresher
