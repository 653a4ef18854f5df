#include "weights/term_counter.h"

#include <numeric>

namespace thresher {

size_t TermCounter::expansion(NgramRange ngrams) {
  return MapStage().expansion * (ngrams.most - ngrams.least + 1) * (ngrams.most + 7) / 8;
}

InvertedBatch TermCounter::count(Batch batch, Task& task) {
  trim_vocabulary(analyser_, task);
  Vocabulary& vocabulary = analyser_.vocabulary();
  for (const Record& record : batch) {
    for (const std::string_view field : record.fields) {
      joiner_.start();
      analyser_.for_terms(field, [&](std::span<const TermId> terms) {
        inverter_.add(joiner_.add(terms, vocabulary), vocabulary);
      });
    }
    inverter_.end_document();
  }
  const InvertedBatch inverted = inverter_.finish(vocabulary);
  count_tokens(inverted, analyser_, task);
  return inverted;
}

void count_tokens(const InvertedBatch& counts, Analyser& analyser, Task& task) {
  task.counters().add(counter::kTokens,
                      std::accumulate(counts.lengths.begin(), counts.lengths.end(), uint64_t{0}));
  analyser.report(task.counters());
}

void trim_vocabulary(Analyser& analyser, const Task& task) {
  // Old words spread the table over more cache lines, which only their stems repay.
  constexpr size_t kBytesPerWord = 96;
  const size_t most = analyser.stems() ? size_t{1} << 20 : size_t{1} << 12;
  if (analyser.vocabulary().size() > std::min(most, task.memory_share() / 4 / kBytesPerWord)) {
    analyser.forget();
  }
}

}  // namespace thresher
