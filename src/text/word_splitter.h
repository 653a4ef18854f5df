#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "text/analysis_options.h"
#include "text/unicode_words.h"
#include "text/word_list.h"

namespace thresher {

// The folded words of a stretch of text.
struct Words {
  const char* bytes;                   // Readable for 16 bytes past each word.
  std::span<const ByteRange> words;    // In `bytes`.
  std::span<const ByteRange> sources;  // In the stretch.
  uint32_t end;                        // Of the stretch, in the text.
};

// Splits text into folded words, a stretch small enough for the processor's first cache at a time.
// Not thread-safe.
class WordSplitter {
 public:
  explicit WordSplitter(const AnalysisOptions& options);

  // The words of the stretch of `text` that starts at `begin`: zero, or the end of the one before.
  // Valid until the next call.
  Words split(std::string_view text, uint32_t begin);

  size_t memory() const;

 private:
  uint32_t stretch_end(std::string_view text, uint32_t begin) const;
  void apply_unicode_rules(std::string_view text, uint32_t begin, std::span<const ByteRange> runs);

  Tokenizer tokenizer_;
  UnicodeWords unicode_words_;
  Bytes padded_;
  Buffer<ByteRange> runs_;
  Buffer<uint64_t> hard_;
  WordList list_;
};

}  // namespace thresher
