#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "keywords/word_kind.h"
#include "text/analyser.h"
#include "text/dictionary.h"

namespace thresher {

// What stands between a word and the one before it. A phrase spans only the first two.
enum class Link : uint8_t {
  kGlue,   // A hyphen or the like: the two are one compound.
  kSpace,  // Or, in Chinese, nothing.
  kStopWord,
  kVerbCue,  // A stop word that leads to a verb.
  kPunctuation,
};
inline constexpr size_t kLinks = static_cast<size_t>(Link::kPunctuation) + 1;

enum class Capitals : uint8_t {
  kNone,     // Or only the one that starts a sentence.
  kInitial,  // "Paris"
  kInner,    // "NASA", "iPhone"
};

// A word that may be part of a keyword. Packed, so that it can be read where a shuffle left it.
struct [[gnu::packed]] Word {
  uint32_t term;   // The number of its TermId; for a particle, that of the stop word.
  uint32_t begin;  // In its document's fields, taken end to end.
  uint16_t size;
  WordKind kind;
  Link link : 4;
  Capitals capitals : 4;

  uint32_t end() const { return begin + size; }
  bool continues_phrase() const { return link <= Link::kSpace; }
};

// Turns documents into Words. One for each thread.
class WordReader {
 public:
  explicit WordReader(const AnalysisOptions& options);

  // Appends the words of one document, and to `forms`, if given, their ids before stemming.
  void read(std::span<const std::string_view> fields, Buffer<Word>& words,
            Buffer<TermId>* forms = nullptr);

  Analyser& analyser() { return analyser_; }
  // Use it in place of the analyser's forget(): ends the life of every id if the vocabulary takes
  // more than about `memory` bytes, and says whether it did.
  bool trim(size_t memory);

 private:
  struct Scan;

  void add(const Token& token, Scan& scan, Buffer<Word>& words);
  void add_stop_word(const Token& token, Link link, Scan& scan, Buffer<Word>& words);
  WordKind kind_of_token(const Token& token);

  Analyser analyser_;
  Dictionary dictionary_;
  // By the id of a word as written. For a stop word, its kind_after().
  Buffer<WordKind> kinds_;
};

}  // namespace thresher
