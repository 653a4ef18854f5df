#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "base/counters.h"
#include "text/analysis_options.h"
#include "text/stemmer.h"
#include "text/vocabulary.h"
#include "text/word_splitter.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kLongWords = "long_words";  // Dropped for their length.
}

struct Token {
  TermId term;
  TermId word;       // Folded, but not stemmed.
  ByteRange source;  // In the text.
  bool stop;
};

// Turns text into term ids. Stems and stop words are looked up once for each distinct word, so keep
// an analyser for as long as its memory allows. One for each thread. A text is at most 1 GiB.
class Analyser {
 public:
  // The Unicode tokenizer drops words of more bytes than this.
  static constexpr size_t kLongestWord = 255;

  explicit Analyser(const AnalysisOptions& options);

  // Calls `visit` with a std::span<const TermId> for each stretch of `text`, in order. Stop words
  // are left out.
  template <class Visit>
  void for_terms(std::string_view text, Visit visit) {
    for (uint32_t place = 0; place < text.size();) visit(next_terms(text, place));
  }

  // The same with stop words left in, and how many they are as a second argument.
  template <class Visit>
  void for_all_terms(std::string_view text, Visit visit) {
    for (uint32_t place = 0; place < text.size();) {
      const size_t stop_words = next_all_terms(text, place);
      visit(std::span<const TermId>(ids_), stop_words);
    }
  }

  // Slower, with a std::span<const Token>, which includes stop words.
  template <class Visit>
  void for_tokens(std::string_view text, Visit visit) {
    for (uint32_t place = 0; place < text.size();) visit(next_tokens(text, place));
  }

  // Holds words and their stems alike. Callers may add terms of their own, such as n-grams.
  Vocabulary& vocabulary() { return vocabulary_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }

  bool stems() const { return stemmer_.changes_words(); }

  // Empties the vocabulary, which ends the life of every id.
  void forget();
  // Adds counter::kLongWords since the last call.
  void report(Counters& counters);
  size_t memory() const;

 private:
  std::span<const TermId> next_terms(std::string_view text, uint32_t& place);
  size_t next_all_terms(std::string_view text, uint32_t& place);
  std::span<const Token> next_tokens(std::string_view text, uint32_t& place);
  Words next_words(std::string_view text, uint32_t& place);
  bool words_are_terms() const;
  uint32_t meaning_of(TermId word);
  uint32_t work_out_meaning(TermId word);
  bool is_dropped(std::string_view word) const;

  Tokenizer tokenizer_;
  WordSplitter splitter_;
  Stemmer stemmer_;
  StringList stop_words_;  // Folded and distinct. They take the vocabulary's first ids.
  Vocabulary vocabulary_;
  Buffer<uint32_t> meanings_;  // By word: its term's id, and flags.
  Buffer<TermId> ids_;
  Buffer<Token> tokens_;
  uint64_t long_words_ = 0;
};

}  // namespace thresher
