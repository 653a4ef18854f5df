// The documents' cards on their way from the tree to the output. They stay in shuffles throughout.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

#include "catalog/document_counter.h"
#include "catalog/topic_tree.h"
#include "engine/stage.h"
#include "weights/weighted_batch.h"

namespace thresher {

// Sends a batch's cards to `placed`, each with its placement.
void keep_cards(const WeightedBatch& batch, std::span<const Placement> placements, Task& task,
                Shuffle& placed);

// The cards by topic, then by falling similarity, then in input order.
class Shelves {
 public:
  // `topic_of` gives the topic of a placement's node. The runner must outlive this.
  Shelves(Runner& runner, Shuffle& placed, const std::function<uint32_t(uint32_t)>& topic_of);

  // Appends what is to be written for a card, whose `place` is counted over all topics.
  using Format = std::function<void(uint32_t topic, uint64_t place, const Card&, Bytes& out)>;
  // `format` runs on several threads.
  void write(const Format& format, Sink& out) const;

 private:
  Runner& runner_;
  std::unique_ptr<Shuffle> cards_;
  std::unordered_map<uint64_t, uint64_t> first_places_;  // By the task of each slice.
};

}  // namespace thresher
