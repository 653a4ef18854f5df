#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "catalog/topic_tree.h"
#include "engine/stage.h"
#include "weights/weighted_batch.h"

namespace thresher {

// Finds how the corpus most often writes each term that labels a topic.
class LabelSpellings {
 public:
  LabelSpellings(Runner& runner, const TopicTree& tree, size_t terms);

  // Call it for each batch of make_document_counter(), on any thread, and then finish().
  void gather(const WeightedBatch& batch, Task& task) const;
  void finish();

  std::vector<std::string> of(const TopicTree::Node& node) const;

 private:
  Runner& runner_;
  std::unique_ptr<Shuffle> spellings_;
  Buffer<uint8_t> is_label_;  // By term.
  Bytes winners_;
  Buffer<std::string_view> spelling_;  // By term, in winners_.
};

}  // namespace thresher
