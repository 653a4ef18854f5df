// The vector pass of the analyser. It finds and folds words of ASCII and of the Russian alphabet,
// 64 bytes at a time, and marks the bytes that it leaves to the Unicode rules.
#pragma once

#include <cstddef>
#include <cstdint>

#include "text/analysis_options.h"

namespace thresher {

inline constexpr size_t kScanBlock = 64;

// The blocks that a scan of `size` bytes covers. The last one holds a separator, to end a word.
constexpr size_t scan_blocks(size_t size) { return (size / kScanBlock) + 1; }

struct Scan {
  // Padded with spaces: one before it, and after it to one byte past its blocks.
  const char* text;
  size_t size;
  // Receives the blocks, folded. A folded character is as long as the original.
  char* folded;
  // Receives where each run of word bytes begins and ends; needs room for one a byte of the blocks.
  // A tokenizer that reads Unicode takes every byte outside ASCII as a word byte.
  uint32_t* edges;
  // Receives a mask a block: the bytes that only the Unicode rules can judge. Needs room for as
  // many again.
  uint64_t* hard;
};

struct ScanResult {
  size_t runs;
  bool any_hard;
};

// Uses the best instruction set of this processor.
ScanResult scan_words(Tokenizer tokenizer, const Scan& scan);

}  // namespace thresher
