#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "text/analysis_options.h"
#include "text/characters.h"
#include "text/segmenter.h"
#include "text/unspaced_cutter.h"
#include "text/word_list.h"

namespace thresher {

// The Unicode tokenizer's rules in full, for the text that the vector scan leaves. Not thread-safe.
class UnicodeWords {
 public:
  explicit UnicodeWords(const AnalysisOptions& options);

  // Appends the words of `run` of `text`.
  void split(std::string_view text, ByteRange run, WordList& out);

  // `word` folded, but not cut; empty if it holds a separator.
  std::string fold(std::string_view word);

  size_t memory() const;

 private:
  // Where a character of the phrase came from, and where it went.
  struct Trace {
    ByteRange source;
    uint32_t folded_end;  // In the list's bytes.
  };

  // Each of these reads from `place` on, and returns the end of what it has read.
  uint32_t add_plain(std::string_view text, uint32_t place, CharacterKind kind, WordList& out);
  uint32_t add_cluster(std::string_view text, uint32_t place, WordList& out);
  void prepare_for(CharacterKind kind, WordList& out);
  void end_phrase(WordList& out);
  void cut_han_characters();

  // The phrase: folded word characters with no separator among them, that one cutter handles.
  Buffer<Character> characters_;
  Buffer<Trace> traces_;
  uint32_t folded_begin_ = 0;
  bool has_han_ = false;
  bool unspaced_ = false;
  Buffer<uint32_t> word_ends_;

  std::optional<Segmenter> segmenter_;  // For HanUnits::kWords.
  UnspacedCutter unspaced_cutter_;
};

}  // namespace thresher
