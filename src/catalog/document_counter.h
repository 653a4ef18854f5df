// The catalogue's map stage. In the counts that it keeps, a document's id is its encoded Card, and
// a term's text is its spellings.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/encoding.h"
#include "text/analysis_options.h"
#include "weights/counted_corpus.h"

namespace thresher {

// What the catalogue shows of a document.
struct Card {
  std::string_view id;
  std::string_view title;  // Or else its opening words.
  std::string_view url;

  static Card decode(std::string_view bytes) {
    ByteReader reader(bytes);
    return {reader.string(), reader.string(), reader.string()};
  }
};

// Calls `visit` with each way that a batch writes a term, and how often.
template <class Visit>
void for_spellings(std::string_view term, Visit visit) {
  for (ByteReader reader(term); !reader.empty();) {
    const std::string_view spelling = reader.string();
    visit(spelling, reader.varint());
  }
}

// It counts only words that could name a topic: no numbers, single letters or common verbs.
std::unique_ptr<BatchCounter> make_document_counter(const AnalysisOptions& analysis);

}  // namespace thresher
