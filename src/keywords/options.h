#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/names.h"
#include "text/analysis_options.h"
#include "weights/term_limits.h"

namespace thresher {

enum class KeywordMethod : uint8_t {
  kPhrases,  // Words and phrases as written. The best of a document weighs 1.
  kStems,    // Terms, weighed by count × log2(1 + N / df) over the document's Euclidean length.
};
inline constexpr auto kKeywordMethods = std::to_array<Named<KeywordMethod>>({
    {"phrases", KeywordMethod::kPhrases},
    {"stems", KeywordMethod::kStems},
});

struct KeywordOptions {
  static constexpr uint32_t kLongestPhrase = 8;

  AnalysisOptions analysis;  // Phrases end at its stop words, so it should have some.
  TermLimits limits;         // No keyword holds a term outside them.
  KeywordMethod method = KeywordMethod::kPhrases;
  uint32_t count = 10;     // At most, for each document.
  uint32_t max_words = 4;  // From 1 to kLongestPhrase.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.analysis, self.limits, self.method, self.count, self.max_words);
  }
};

struct Keyword {
  std::string_view text;
  double weight;
};

}  // namespace thresher
