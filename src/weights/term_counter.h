#pragma once

#include "engine/stage.h"
#include "text/analyser.h"
#include "text/inverter.h"
#include "text/ngrams.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kPostings = "postings";  // Pairs of a document and a kept term.
inline constexpr std::string_view kDroppedTerms = "dropped_terms";
}  // namespace counter

// The usual first half of a mapper: analyses a batch and inverts it.
class TermCounter {
 public:
  TermCounter(const AnalysisOptions& analysis, NgramRange ngrams)
      : analyser_(analysis), joiner_(ngrams) {}

  // For MapStage::expansion.
  static size_t expansion(NgramRange ngrams);

  // Adds to the task's counter of tokens. The result is valid until the next call.
  InvertedBatch count(Batch batch, Task& task);

 private:
  Analyser analyser_;
  NgramJoiner joiner_;
  Inverter inverter_;
};

// Adds a batch's tokens, and what its analyser dropped, to the task's counters.
void count_tokens(const InvertedBatch& counts, Analyser& analyser, Task& task);

// Call it between batches: empties the analyser's vocabulary once that is too large to be a help.
void trim_vocabulary(Analyser& analyser, const Task& task);

}  // namespace thresher
