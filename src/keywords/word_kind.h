// A rough part of speech, from a word alone: by short lists and endings in English and Russian, and
// by the dictionary in Chinese. Keywords only ever take it as evidence, so it may be wrong.
#pragma once

#include <cstdint>
#include <string_view>

#include "text/dictionary.h"

namespace thresher {

enum class WordKind : uint8_t {
  kNoun,  // Also any word of which nothing is known.
  kPlural,
  kAdjective,
  kParticiple,
  kGerund,
  kVerb,
  kVague,   // A noun that fits any subject: "approach", "year".
  kFiller,  // An adverb, or an adjective that fits any subject: "various".
  kNumber,
  kLetter,
  kRussianNoun,
  kRussianAdjective,
  kHanNoun,
  kHanName,
  kHanAction,  // A verb, which Chinese uses as a noun too.
  kHanModifier,
  kHanCharacter,  // A noun or adjective of one character.
  kParticle,      // A stop word that is part of a compound: the "of" of "out-of-print".
};
inline constexpr size_t kWordKinds = static_cast<size_t>(WordKind::kParticle) + 1;

// `word` is folded, not stemmed and not empty. Never kParticle.
WordKind kind_of(std::string_view word, const Dictionary& dictionary);

// What a stop word leads one to expect: kVerb after "we" or "to", a singular kNoun after "a" or
// "each", kPlural after other determiners, and else kParticle.
WordKind kind_after(std::string_view stop_word);

}  // namespace thresher
