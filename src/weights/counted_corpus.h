#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/stage.h"
#include "output/matrix_sink.h"
#include "weights/term_counter.h"
#include "weights/term_limits.h"
#include "weights/tfidf_model.h"

namespace thresher {

// The work of the map stage, for a job that counts other terms or needs more back than counts.
class BatchCounter {
 public:
  virtual ~BatchCounter() = default;
  // Puts in `kept` what the batch's group will start with. WeightedBatch needs encode_counts().
  virtual InvertedBatch count(Batch batch, Task& task, Bytes& kept) = 0;
};

struct CountingPlan {
  const TfidfSettings& settings;
  const TermLimits& limits;
  const TfidfModel* model = nullptr;  // Gives the terms and their frequencies in place of `limits`.
  bool keep_terms = true;             // Whether later stages need the terms' texts.
  Sink* term_lines = nullptr;         // Receives the kept terms, a line each.
  Sink* saved_model = nullptr;        // Receives them as a model file.
  // Receives each kept term as a string, then its documents and its occurrences as varints.
  Sink* term_totals = nullptr;
  std::function<std::unique_ptr<BatchCounter>()> make_counter;  // Empty: a TermCounter's work.
  size_t expansion = TermCounter::expansion(settings.ngrams);   // As in MapStage.
};

// The reducer's answer about one term of a batch.
struct [[gnu::packed]] TermAnswer {
  static constexpr uint32_t kDropped = UINT32_MAX;

  double idf;
  uint32_t column;  // Counted from the first of its slice.
};

// A corpus after counting: all that it takes to weigh each batch. See WeightedBatch.
struct CountedCorpus {
  std::unique_ptr<Shuffle> batches;  // As replies.h describes, with a TermAnswer for each term.
  Weighting weighting;
  CorpusSize size;  // The model's, if there is one.
  MatrixShape shape;
  std::unordered_map<Origin, uint64_t> first_columns;  // By the origin of an answer's part.
  std::vector<Origin> origins;                         // Of the batches, in order.
  std::vector<uint64_t> first_rows;                    // Of the same.
};

// Reads the runner's input: a map stage counts, and a reduce stage chooses the terms.
CountedCorpus count_corpus(Runner& runner, const CountingPlan& plan);

}  // namespace thresher
