// TfidfLayout::kHadoop: weights listed by term, then in input order.
#pragma once

#include "weights/counted_corpus.h"
#include "weights/tfidf.h"

namespace thresher {

// The columns id, term and weight.
RowLayout weight_rows(RowFormat format);

// Whether a weight needs nothing but its own document and its own term's frequency.
bool needs_one_shuffle(const TfidfOptions& options);
// For such options: reads the runner's input, and weighs each term where its documents meet.
void list_by_term(Runner& runner, const TfidfOptions& options, RowFormat format, Sink& out);

// For any others.
void list_by_term(Runner& runner, const CountedCorpus& corpus, RowFormat format, Sink& out);

}  // namespace thresher
