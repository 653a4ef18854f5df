#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "text/ranked_terms.h"
#include "text/vocabulary.h"

namespace thresher {

struct Posting {
  uint32_t document;  // From zero in its batch.
  uint32_t count;
};

// A batch's counts, by term. Terms go by their rank in byte order.
struct InvertedBatch {
  std::span<const std::string_view> terms;
  std::span<const TermId> ids;        // Of each term.
  std::span<const uint32_t> begins;   // Of each term's postings, and the end of the last.
  std::span<const Posting> postings;  // By term, then by document.
  std::span<const uint32_t> lengths;  // The number of terms added to each document.

  std::span<const Posting> postings_of(size_t rank) const {
    return postings.subspan(begins[rank], begins[rank + 1] - begins[rank]);
  }
};

// Counts the terms of a batch of documents, and inverts them by counting sort. Reuse one inverter
// to reuse its memory. Not thread-safe.
class Inverter {
 public:
  // Adds to the current document. `vocabulary` is the one that the ids come from.
  void add(std::span<const TermId> terms, const Vocabulary& vocabulary);
  void end_document();

  // Ends the batch. The result is valid until this or `vocabulary` next changes.
  InvertedBatch finish(const Vocabulary& vocabulary);

 private:
  struct TermState {
    uint32_t next;       // Its count in the current document; later, where its next posting goes.
    uint32_t documents;  // That hold it.
  };
  struct Entry {
    TermId term;
    Posting posting;
  };

  void sort_postings();

  // The batch as it is added.
  Buffer<TermState> states_;   // By id; all zero between batches.
  Buffer<Entry> entries_;      // A document's distinct terms, document after document.
  size_t document_begin_ = 0;  // The current document's first entry.
  Buffer<uint32_t> document_lengths_;
  uint32_t length_ = 0;

  // The result.
  RankedTerms ranked_;
  Buffer<uint32_t> begins_;
  Buffer<Posting> postings_;
  Buffer<uint32_t> lengths_;
};

}  // namespace thresher
