#pragma once

#include <array>
#include <cstdint>

#include "base/buffer.h"
#include "index/packed_run.h"
#include "index/postings_format.h"

namespace thresher {

// Encodes the postings of one term after another. The bytes are appended to `out` a block at a
// time, and it may be drained between calls.
class PostingsEncoder {
 public:
  PostingsEncoder(float pivot, Bytes& out) : pivot_(pivot), out_(out) {}

  // Ends a block that is full, and returns how many postings may be added before their positions
  // must be; never zero.
  size_t make_room() {
    if (size_ == kBlockSize) end_block(false);
    return kBlockSize - size_;
  }
  // Documents come in order.
  void add(uint32_t document, uint32_t count, uint32_t length) {
    documents_[size_ + 1] = document;
    counts_[size_] = count;
    lengths_[size_++] = length;
  }
  // Room for the next `count` positions, each as the number of places that it leaves out after the
  // one before it in its document, or after the document's start.
  uint32_t* add_gaps(size_t count);

  // Ends a term that has postings, and returns the size of all its bytes.
  uint64_t end_term();

 private:
  void end_block(bool is_only);
  void summarise_block();
  char* put_documents(char* out, bool may_be_bits);
  void pack_gaps(size_t count);

  float pivot_;
  Bytes& out_;

  size_t size_ = 0;
  std::array<uint32_t, 1 + kBlockSize> documents_{UINT32_MAX};  // After the last block's last.
  std::array<uint32_t, kBlockSize> counts_{};
  std::array<uint32_t, kBlockSize> lengths_{};
  std::array<uint32_t, kBlockSize> numbers_{};
  Buffer<uint32_t> gaps_;
  Bytes gap_widths_;  // These two hold the gaps that were packed early, to save memory.
  Bytes gap_chunks_;

  uint64_t term_size_ = 0;
  Buffer<uint32_t> last_documents_;
  Buffer<BlockSummary> summaries_;
  std::array<float, kLeadingPostings> leading_{};  // Ascending.
};

}  // namespace thresher
