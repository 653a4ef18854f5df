#include "index/postings_encoder.h"

#include <cmath>

namespace thresher {
namespace {

constexpr size_t kMostLooseGaps = 16384;

}  // namespace

uint32_t* PostingsEncoder::add_gaps(size_t count) {
  if (gaps_.size() > kMostLooseGaps) pack_gaps(gaps_.size() / kChunkSize * kChunkSize);
  // The last chunk is packed whole.
  uint32_t* const room = gaps_.extend(count + kChunkSize);
  gaps_.truncate(room + count);
  return room;
}

void PostingsEncoder::pack_gaps(size_t count) {
  char* const widths = gap_widths_.extend(chunks_for(count));
  char* const chunks = gap_chunks_.extend(largest_run(count) + kRunSlack);
  gap_chunks_.truncate(pack_chunks(gaps_.data(), count, widths, chunks));
  gaps_.truncate(std::copy(gaps_.begin() + count, gaps_.end(), gaps_.begin()));
  if (gap_widths_.size() > INT32_MAX / kChunkSize) {
    throw Error("a word stands over 2 billion times in {} documents; split them", kBlockSize);
  }
}

char* PostingsEncoder::put_documents(char* out, bool may_be_bits) {
  for (size_t index = 0; index < size_; ++index) {
    numbers_[index] = documents_[index + 1] - documents_[index] - 1;
  }
  char* const end = pack_run(numbers_.data(), size_, out);
  // Bits are much quicker to look a document up in, which is worth a few more bytes.
  const uint32_t first = documents_[0] + 1;
  const size_t bytes = ((documents_[size_] - first) / 8) + 1;
  if (!may_be_bits || bytes > static_cast<size_t>(end - out) * 5 / 4 + 8) return end;
  *out++ = kBitSetMark;
  std::memset(out, 0, bytes + 8);
  uint64_t word = 0;
  uint32_t word_number = 0;
  for (size_t index = 1; index <= size_; ++index) {
    const uint32_t bit = documents_[index] - first;
    word = (word & (0 - static_cast<uint64_t>(bit / 64 == word_number))) | uint64_t{1} << bit % 64;
    word_number = bit / 64;
    store(out + (8 * word_number), word);
  }
  return out + bytes;
}

void PostingsEncoder::summarise_block() {
  if (summaries_.empty()) leading_.fill(INFINITY);
  // Positive floats order as their bits do, and a minimum of integers is done in vectors.
  int32_t least = INT32_MAX;
  for (size_t index = 0; index < size_; ++index) {
    const auto bits = std::bit_cast<int32_t>(dilution_of(pivot_, lengths_[index], counts_[index]));
    numbers_[index] = static_cast<uint32_t>(bits);
    least = std::min(least, bits);
  }
  last_documents_.push_back(documents_[size_]);
  summaries_.push_back(BlockSummary::of(term_size_, std::bit_cast<float>(least)));
  if (std::bit_cast<float>(least) >= leading_.back()) return;
  for (size_t index = 0; index < size_; ++index) {
    auto dilution = std::bit_cast<float>(numbers_[index]);
    if (dilution >= leading_.back()) continue;
    for (float& leader : leading_) {
      dilution = std::max(std::exchange(leader, std::min(leader, dilution)), dilution);
    }
  }
}

void PostingsEncoder::end_block(bool is_only) {
  if (!is_only) summarise_block();
  const size_t begin = out_.size();
  const bool packed_early = !gap_widths_.empty();
  if (packed_early) pack_gaps(gaps_.size());
  char* out = out_.extend((3 * largest_run(kBlockSize)) + largest_run(gaps_.size()) + kRunSlack);
  out = put_documents(out, !is_only);
  for (size_t index = 0; index < size_; ++index) numbers_[index] = counts_[index] - 1;
  out = pack_run(numbers_.data(), size_, out);
  out_.truncate(pack_run(gaps_.data(), gaps_.size(), out));
  gaps_.clear();
  if (packed_early) {
    out_.append(gap_widths_);
    out_.append(gap_chunks_);
    gap_widths_.clear();
    gap_chunks_.clear();
  }
  term_size_ += out_.size() - begin;
  documents_[0] = documents_[size_];
  size_ = 0;
}

uint64_t PostingsEncoder::end_term() {
  const bool is_only = summaries_.empty();
  end_block(is_only);
  if (!is_only) {
    const size_t begin = out_.size();
    out_.append(bytes_of<uint32_t>(last_documents_));
    out_.append(bytes_of<BlockSummary>(summaries_));
    put_fixed(out_, TermSummary{leading_.front(), leading_.back()});
    term_size_ += out_.size() - begin;
    last_documents_.clear();
    summaries_.clear();
  }
  documents_[0] = UINT32_MAX;
  return std::exchange(term_size_, 0);
}

}  // namespace thresher
