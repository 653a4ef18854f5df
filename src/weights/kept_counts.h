// What a mapper keeps of its batch until the corpus's totals come back.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "input/batch.h"
#include "text/inverter.h"

namespace thresher {

// The terms' texts are kept only `with_terms`.
Bytes encode_counts(Batch batch, const InvertedBatch& counts, bool with_terms);

// Reads them back. Reuse one to reuse its memory.
class KeptCounts {
 public:
  // Holds on to nothing in `bytes`.
  void decode(std::string_view bytes);

  // Without ids, and without terms unless they were kept.
  InvertedBatch counts() const { return {terms_, {}, begins_, postings_, lengths_}; }
  std::span<const std::string_view> document_ids() const { return ids_; }

 private:
  Buffer<uint32_t> lengths_;
  Buffer<uint32_t> begins_;
  Buffer<Posting> postings_;
  Bytes strings_;
  Buffer<std::string_view> ids_;
  Buffer<std::string_view> terms_;
};

}  // namespace thresher
