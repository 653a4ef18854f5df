#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/names.h"

namespace thresher {

enum class Tokenizer : uint8_t {
  kUnicode,     // Letters, marks and digits, NFKC case-folded.
  kSklearn,     // Python's \w\w+, lower-cased.
  kHadoop,      // [a-z][a-z0-9]*, among lower-cased runs of [A-Za-z0-9_].
  kAscii,       // ASCII letters and digits, lower-cased.
  kWhitespace,  // Whatever stands between ASCII white space, as it is.
};
inline constexpr auto kTokenizers = std::to_array<Named<Tokenizer>>({
    {"unicode", Tokenizer::kUnicode},
    {"sklearn", Tokenizer::kSklearn},
    {"hadoop", Tokenizer::kHadoop},
    {"ascii", Tokenizer::kAscii},
    {"whitespace", Tokenizer::kWhitespace},
});

// The others work on bytes, valid UTF-8 or not.
constexpr bool reads_unicode(Tokenizer tokenizer) {
  return tokenizer == Tokenizer::kUnicode || tokenizer == Tokenizer::kSklearn;
}

// How the Unicode tokenizer cuts Han text.
enum class HanUnits : uint8_t { kWords, kCharacters };

// Raised by any change to the rules, tables or libraries that gives a text other terms.
inline constexpr uint32_t kAnalysisVersion = 1;

// All that decides a text's terms. It names no file, so an index or model can store it.
struct AnalysisOptions {
  uint32_t version = kAnalysisVersion;
  Tokenizer tokenizer = Tokenizer::kUnicode;
  HanUnits han = HanUnits::kWords;
  std::string stem = "none";  // Or "auto", or the name of a Snowball algorithm.
  std::vector<std::string> stop_words;
  std::string dictionary;  // The text of a user dictionary of Chinese words.

  bool operator==(const AnalysisOptions&) const = default;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.version, self.tokenizer, self.han, self.stem, self.stop_words, self.dictionary);
  }
};

}  // namespace thresher
