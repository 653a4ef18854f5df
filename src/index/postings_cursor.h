#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "index/packed_run.h"
#include "index/postings_format.h"
#include "index/stored_bytes.h"

namespace thresher {

inline constexpr size_t kPositionSlack = 8;

// One term's postings in one segment. kRunSlack bytes after them are readable.
struct StoredPostings {
  std::string_view bytes;
  uint32_t size = 0;       // The number of postings.
  uint32_t documents = 0;  // Of the segment.
};

// Moves forward through a term's blocks, and decodes only what is asked of each. Damage throws
// DamagedData, or at worst gives wrong documents of the segment. Not thread-safe.
class PostingsCursor {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  // `postings` is not empty. The cursor starts at the first block.
  explicit PostingsCursor(const StoredPostings& postings);

  uint32_t size() const { return size_; }
  // A term of one block has no summaries, and then claims dilutions from zero to infinity.
  bool has_summaries() const { return blocks_ > 1; }
  const TermSummary& summary() const { return summary_; }

  // Moves on to the first block that ends at or after `document`. False if there is none.
  bool skip_to(uint32_t document) { return document <= last_ ? !at_end() : skip_further(document); }
  // Moves on from the current block to the first with a dilution of at most `most`, but no further
  // than the block that holds `end`.
  bool skip_diluted(float most, uint32_t end);
  bool next_block() { return enter(block_ + 1); }
  bool at_end() const { return block_ >= blocks_; }

  // The current block holds no document outside these two.
  uint32_t first() const { return first_; }
  uint32_t last() const { return last_; }
  float dilution() const { return has_summaries() ? summaries_[block_].dilution() : 0; }
  // The least dilution of this block and the further ones that start before `end`.
  float dilution_until(uint32_t end) const;

  // These read the current block.
  std::span<const uint32_t> documents() {
    if (!has_documents_) decode_documents();
    return {documents_.data(), block_size_};
  }
  // The index of `document`, which is at most last(), or kAbsent.
  uint32_t find(uint32_t document);
  uint32_t count(uint32_t index) {
    if (!is_open_) open();
    const size_t chunk = index / kChunkSize;
    const char* const chunks = counts_ + chunks_for(block_size_);
    return 1 + number_in_chunk(chunks + few_chunks_size(counts_, chunk), width_at(counts_, chunk),
                               index % kChunkSize);
  }
  // The sum of the counts before each index, up to and including the block's size.
  const uint32_t* count_sums() {
    if (!has_counts_) decode_counts();
    return count_sums_.data();
  }
  // Ascending, in `room`, with kPositionSlack numbers to spare after them. It is quickest when the
  // indices ascend too.
  std::span<uint32_t> positions(uint32_t index, Buffer<uint32_t>& room);

 private:
  bool skip_further(uint32_t document);
  bool enter(size_t block);
  void open();
  void decode_documents();
  void decode_counts();

  std::string_view bytes_;  // Of the blocks.
  uint32_t size_;
  uint32_t segment_documents_;
  size_t blocks_;
  StoredArray<uint32_t> last_documents_;
  StoredArray<BlockSummary> summaries_;
  TermSummary summary_;

  size_t block_ = 0;
  uint32_t first_ = 0;
  uint32_t last_ = 0;
  uint32_t block_size_ = 0;
  bool is_open_ = false;
  bool has_documents_ = false;
  bool has_counts_ = false;
  bool is_bit_set_ = false;
  const char* begin_ = nullptr;
  const char* counts_ = nullptr;
  const char* gaps_ = nullptr;
  size_t gap_chunk_ = 0;   // The latest that was read,
  size_t gap_offset_ = 0;  // and where it is, from gaps_.
  std::array<uint32_t, kBlockSize + 8> documents_;
  std::array<uint32_t, kBlockSize + 1> count_sums_;
};

inline uint32_t PostingsCursor::find(uint32_t document) {
  if (!is_open_) open();
  if (is_bit_set_) {
    const uint32_t bit = document - first_;
    if (bit > last_ - first_ || ((begin_[1 + (bit / 8)] >> (bit % 8)) & 1) == 0) return kAbsent;
    const auto index = static_cast<uint32_t>(count_bits(begin_ + 1, bit));
    return index < block_size_ ? index : kAbsent;
  }
  if (!has_documents_) decode_documents();
  // Comparisons that do not wait for each other, in vectors: first of chunks, then within one.
  uint32_t index = 0;
#pragma GCC unroll 8
  for (uint32_t end = kChunkSize; end < kBlockSize; end += kChunkSize) {
    index += documents_[end - 1] < document ? kChunkSize : 0;
  }
  const uint32_t* const chunk = &documents_[index];
  for (uint32_t lane = 0; lane < kChunkSize; ++lane) {
    index += static_cast<int32_t>(chunk[lane]) < static_cast<int32_t>(document) ? 1 : 0;
  }
  return documents_[index] == document ? index : kAbsent;
}

}  // namespace thresher
