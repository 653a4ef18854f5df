#include "index/postings_cursor.h"

#include <cmath>

namespace thresher {
namespace {

constexpr const char* kBadBlock = "a block of postings is malformed";
// Up to this many positions are quicker to read one by one than by whole chunks.
constexpr uint32_t kFewPositions = 3;

// Its documents and counts, most often.
void prefetch_block(const char* begin) {
  for (const size_t offset : {0, 64, 128, 192}) __builtin_prefetch(begin + offset);
}

}  // namespace

PostingsCursor::PostingsCursor(const StoredPostings& postings)
    : bytes_(postings.bytes),
      size_(postings.size),
      segment_documents_(postings.documents),
      blocks_((size_t{size_} + kBlockSize - 1) / kBlockSize),
      summary_{0, INFINITY} {
  require_intact(size_ != 0 && size_ <= segment_documents_, "a term has too many postings");
  if (has_summaries()) {
    const size_t tables = blocks_ * (sizeof(uint32_t) + sizeof(BlockSummary));
    ByteReader reader(
        stored_range(bytes_, bytes_.size() - tables - sizeof summary_, bytes_.size()));
    bytes_.remove_suffix(reader.size());
    last_documents_ = StoredArray<uint32_t>(reader.bytes(blocks_ * sizeof(uint32_t)));
    summaries_ = StoredArray<BlockSummary>(reader.bytes(blocks_ * sizeof(BlockSummary)));
    summary_ = reader.fixed<TermSummary>();
  }
  enter(0);
  if (!has_summaries()) decode_documents();
}

bool PostingsCursor::enter(size_t block) {
  block_ = std::min(block, blocks_);
  is_open_ = has_documents_ = has_counts_ = false;
  if (at_end()) {
    first_ = last_ = UINT32_MAX;
    return false;
  }
  first_ = block == 0 ? 0 : last_documents_[block - 1] + 1;
  last_ = has_summaries() ? last_documents_[block] : segment_documents_ - 1;
  require_intact(first_ <= last_ && last_ < segment_documents_, "blocks are out of order");
  block_size_ = std::min<uint32_t>(kBlockSize, size_ - (block * kBlockSize));
  return true;
}

bool PostingsCursor::skip_further(uint32_t document) {
  size_t low = block_ + 1;
  size_t step = 1;
  for (; low + step <= blocks_ && last_documents_[low + step - 1] < document; step *= 4) {
    low += step;
  }
  const size_t high = std::min(low + step - 1, blocks_);
  if (!enter(first_not(std::min(low, high), high,
                       [&](size_t block) { return last_documents_[block] < document; }))) {
    return false;
  }
  require_intact(last_ >= document, "blocks are out of order");
  return true;
}

bool PostingsCursor::skip_diluted(float most, uint32_t end) {
  if (!has_summaries()) return !at_end();
  size_t block = block_;
  while (block < blocks_ && summaries_[block].dilution() > most && last_documents_[block] < end) {
    ++block;
  }
  if (block == block_) return !at_end();
  const uint32_t passed = last_;
  if (!enter(block)) return false;
  require_intact(first_ > passed, "blocks are out of order");
  return true;
}

float PostingsCursor::dilution_until(uint32_t end) const {
  if (!has_summaries()) return 0;
  // Far ahead, the bound would be the whole term's anyway.
  constexpr size_t kFar = 64;
  if (block_ + kFar < blocks_ && last_documents_[block_ + kFar] < end) {
    return summary_.least_dilution;
  }
  uint64_t least = summaries_[block_].bits;
  for (size_t block = block_ + 1; block < blocks_ && last_documents_[block - 1] + 1 < end;
       ++block) {
    least = std::min(least, summaries_[block].bits);
  }
  return BlockSummary{least}.dilution();
}

void PostingsCursor::open() {
  const uint64_t offset = has_summaries() ? summaries_[block_].offset() : 0;
  require_intact(offset < bytes_.size(), kBadBlock);
  begin_ = bytes_.data() + offset;
  prefetch_block(begin_);
  if (block_ + 1 < blocks_) {
    prefetch_block(bytes_.data() + std::min(summaries_[block_ + 1].offset(), bytes_.size()));
  }
  is_bit_set_ = has_summaries() && *begin_ == kBitSetMark;
  const size_t counts =
      offset + (is_bit_set_ ? 2 + ((last_ - first_) / 8) : run_size(begin_, block_size_));
  require_intact(counts < bytes_.size(), kBadBlock);
  counts_ = bytes_.data() + counts;
  const size_t gaps = counts + run_size(counts_, block_size_);
  require_intact(gaps < bytes_.size(), kBadBlock);
  gaps_ = bytes_.data() + gaps;
  is_open_ = true;
}

void PostingsCursor::decode_documents() {
  if (!is_open_) open();
  if (is_bit_set_) {
    const std::string_view bits(begin_ + 1, counts_);
    require_intact(count_bits(bits.data(), 8 * bits.size()) == block_size_, kBadBlock);
    list_bits(bits, first_, documents_.data());
  } else {
    const size_t chunks = chunks_for(block_size_);
    unpack_sums(begin_, begin_ + chunks, chunks, first_ - 1, documents_.data());
    // Only gaps of 24 bits or more could have wrapped around.
    const uint64_t widths = load<uint64_t>(begin_) << (64 - (8 * chunks));
    if ((widths & (widths >> 1) & 0x0808080808080808) != 0) [[unlikely]] {
      require_intact(documents_[0] >= first_ &&
                         std::is_sorted(documents_.begin(), documents_.begin() + block_size_),
                     kBadBlock);
    }
  }
  const uint32_t last = documents_[block_size_ - 1];
  require_intact(has_summaries() ? last == last_ : last <= last_, kBadBlock);
  last_ = last;
  std::fill(documents_.begin() + block_size_, documents_.begin() + kBlockSize + 1, INT32_MAX);
  has_documents_ = true;
}

void PostingsCursor::decode_counts() {
  if (!is_open_) open();
  const size_t chunks = chunks_for(block_size_);
  count_sums_[0] = 0;
  unpack_sums(counts_, counts_ + chunks, chunks, 0, &count_sums_[1]);
  gap_chunk_ = 0;
  gap_offset_ = chunks_for(count_sums_[block_size_]);
  has_counts_ = true;
}

std::span<uint32_t> PostingsCursor::positions(uint32_t index, Buffer<uint32_t>& room) {
  const uint32_t* const sums = count_sums();
  const uint32_t begin = sums[index];
  const uint32_t end = sums[index + 1];
  const size_t all_chunks = chunks_for(sums[block_size_]);
  const auto available = static_cast<size_t>(bytes_.data() + bytes_.size() - gaps_);
  require_intact(begin < end && end <= sums[block_size_] && all_chunks <= available, kBadBlock);

  const size_t chunk = begin / kChunkSize;
  if (chunk < gap_chunk_) {
    gap_chunk_ = 0;
    gap_offset_ = all_chunks;
  }
  gap_offset_ += chunks_size(gaps_ + gap_chunk_, chunk - gap_chunk_);
  gap_chunk_ = chunk;
  const size_t chunks = chunks_for(end) - chunk;
  require_intact(gap_offset_ + chunks_size(gaps_ + chunk, chunks - 1) <= available, kBadBlock);

  room.resize(1 + (chunks * kChunkSize) + kPositionSlack);
  const uint32_t count = end - begin;
  const size_t skipped = begin % kChunkSize;
  if (count <= kFewPositions && chunks == 1) {
    uint32_t position = UINT32_MAX;
#pragma GCC unroll 4
    for (size_t next = 0; next < kFewPositions; ++next) {
      room[next] = position +=
          1 + number_in_chunk(gaps_ + gap_offset_, width_at(gaps_, chunk), skipped + next);
    }
    return {room.data(), count};
  }
  room[0] = 0;
  unpack_sums(gaps_ + chunk, gaps_ + gap_offset_, chunks, 0, &room[1]);
  const std::span<uint32_t> positions(&room[skipped + 1], count);
  const uint32_t start = room[skipped] + 1;
  for (uint32_t& position : positions) position -= start;
  return positions;
}

}  // namespace thresher
