#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "text/analysis_options.h"
#include "text/characters.h"
#include "text/unspaced_cutter.h"
#include "text/word_list.h"

namespace thresher {

// The Unicode tokenizer's rules in full, for the text that the vector scan leaves. Not thread-safe.
class UnicodeWords {
 public:
  explicit UnicodeWords(const AnalysisOptions& options);

  // Appends the words of `run` of `text`.
  void split(std::string_view text, ByteRange run, WordList& out);

 private:
  // Reads the characters that fold together, from `place` on, and returns their end.
  uint32_t add_cluster(std::string_view text, uint32_t place, WordList& out);
  void add(CharacterKind kind, char32_t folded, ByteRange source, WordList& out);
  void end_phrase(WordList& out);
  void cut_han();

  // The phrase: folded word characters with no separator among them, that one cutter handles.
  Buffer<char32_t> characters_;
  Buffer<ByteRange> sources_;
  bool has_han_ = false;
  bool unspaced_ = false;
  Buffer<uint32_t> word_ends_;

  UnspacedCutter unspaced_cutter_;
};

}  // namespace thresher
