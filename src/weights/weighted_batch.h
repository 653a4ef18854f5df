#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "weights/counted_corpus.h"
#include "weights/kept_counts.h"

namespace thresher {

// One batch's weights. A document's entries follow the byte order of their terms, and its sums are
// taken in that order, so no weight depends on the batch that it fell into.
class WeightedBatch {
 public:
  explicit WeightedBatch(const CountedCorpus& corpus) : corpus_(corpus) {}

  // Takes a group of the corpus's batches.
  void load(const Group& batch, Slice& slice);

  // By document, from zero in the batch.
  size_t documents() const { return kept_.document_ids().size(); }
  std::string_view id(size_t document) const { return kept_.document_ids()[document]; }
  uint64_t first_row() const { return first_row_; }
  // Where each document's entries begin, and the end of the last.
  std::span<const uint32_t> row_begins() const { return row_begins_; }

  // By entry.
  std::span<const uint32_t> ranks() const { return ranks_; }
  std::span<const double> weights() const { return weights_; }

  // By a term's rank in the batch. Dropped terms have a rank too, and no entries.
  InvertedBatch counts() const { return kept_.counts(); }
  std::span<const uint64_t> columns() const { return columns_; }
  bool is_kept(size_t rank) const { return columns_[rank] != kDropped; }

 private:
  static constexpr uint64_t kDropped = UINT64_MAX;

  void read_answers(const Group& batch, Slice& slice);
  void transpose();
  void weigh();

  const CountedCorpus& corpus_;
  KeptCounts kept_;
  uint64_t first_row_ = 0;
  Buffer<double> idfs_;
  Buffer<uint64_t> columns_;
  Buffer<uint32_t> row_begins_;
  Buffer<uint32_t> ranks_;
  Buffer<double> weights_;
};

using BatchVisitor = std::function<void(const WeightedBatch&, Task&)>;

// A stage that calls `visit` with each batch of the corpus, on several threads at once.
StageResult visit_batches(Runner& runner, const CountedCorpus& corpus, std::vector<Sink*> outputs,
                          const BatchVisitor& visit);

}  // namespace thresher
