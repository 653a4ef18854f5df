// What the encoder and the cursor agree on. docs/formats.md has the whole layout.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace thresher {

inline constexpr uint32_t kBlockSize = 128;  // Postings.
inline constexpr uint32_t kMostDocuments = INT32_MAX;
// Stands for the first width of a block whose documents are a set of bits.
inline constexpr char kBitSetMark = '\x7F';
inline constexpr size_t kLeadingPostings = 10;

// A posting's dilution is (pivot + the document's length) / its count. With the pivot of a corpus
// and b = 0.75, BM25 falls as dilution rises, whatever k1 is; for other pivots and b, Bm25 derives
// looser bounds from it that still hold.
inline float pivot_of(uint64_t total_length, uint64_t documents) {
  const double mean = static_cast<double>(total_length) / std::max<double>(documents, 1);
  return static_cast<float>(std::max(mean, 1.0) / 3);
}

inline float dilution_of(float pivot, uint32_t length, uint32_t count) {
  return (pivot + static_cast<float>(static_cast<int32_t>(length))) /
         static_cast<float>(static_cast<int32_t>(count));
}

// A block's offset in its term's postings, below the top bits of its least dilution. So the least
// of several summaries has the least dilution, rounded down.
struct BlockSummary {
  static constexpr uint64_t kOffsetMask = (uint64_t{1} << 40) - 1;

  static BlockSummary of(uint64_t offset, float dilution) {
    return {((uint64_t{std::bit_cast<uint32_t>(dilution)} << 32) & ~kOffsetMask) | offset};
  }
  uint64_t offset() const { return bits & kOffsetMask; }
  float dilution() const {
    return std::bit_cast<float>(static_cast<uint32_t>((bits & ~kOffsetMask) >> 32));
  }

  uint64_t bits;
};

// Ends the postings of a term with more than one block.
struct TermSummary {
  float least_dilution;
  float leading_dilution;  // The greatest of the kLeadingPostings least.
};

}  // namespace thresher
