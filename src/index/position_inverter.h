#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "text/inverter.h"

namespace thresher {

// A batch's counts and positions, by term.
struct PositionedBatch {
  InvertedBatch counts;
  std::span<const uint32_t> gap_begins;  // Of each term's gaps, and the end of the last.
  // `count` for each posting: the places that a position leaves out after the one before it in its
  // document, or after the document's start.
  std::span<const uint32_t> gaps;

  std::span<const uint32_t> gaps_of(size_t rank) const {
    return gaps.subspan(gap_begins[rank], gap_begins[rank + 1] - gap_begins[rank]);
  }
};

// Inverts a batch with one counting sort of its tokens, and reads the postings off the result.
// Reuse one to reuse its memory. Not thread-safe.
class PositionInverter {
 public:
  // Each term takes the next position in the current document.
  void add(std::span<const TermId> terms) { tokens_.append(terms); }
  void end_document();

  // Ends the batch. `vocabulary` is the one that the ids come from. The result is valid until this
  // or `vocabulary` next changes.
  PositionedBatch finish(const Vocabulary& vocabulary);

 private:
  void count_tokens(size_t terms);
  void rank_terms(const Vocabulary& vocabulary);
  void sort_tokens();
  void find_postings();

  // The batch as it is added. Documents are padded to whole cells, so a token's index tells its
  // document.
  Buffer<TermId> tokens_;
  Buffer<uint32_t> cells_;   // The document of each.
  Buffer<uint32_t> starts_;  // By document: the index of its first token.
  Buffer<uint32_t> document_lengths_;

  Buffer<uint32_t> tallies_;  // By term: its tokens; later, where its next one goes.

  // The result.
  RankedTerms ranked_;
  Buffer<uint32_t> begins_;
  Buffer<Posting> postings_;
  Buffer<uint32_t> lengths_;
  Buffer<uint32_t> gap_begins_;
  Buffer<uint32_t> gaps_;  // At first, the tokens' indices.
};

}  // namespace thresher
