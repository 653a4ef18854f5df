// How much one occurrence of a run of words looks like a keyword: the product of a factor for each
// of its words, for its length, and for what stands on either side. A noun phrase that is cut short
// or runs into a verb gets little.
//
// The factors were fitted by maximum likelihood to the keywords that people gave to English
// abstracts, Russian news and Chinese abstracts, all three at once, then rounded and
// drawn toward what grammar suggests where examples were few.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "keywords/options.h"
#include "keywords/word_reader.h"

namespace thresher::evidence {

struct Roles {
  float alone;
  float first;
  float inner;
  float last;
  float before;  // Just outside the run, with no stop word or punctuation between.
  float after;
};

inline constexpr std::array<Roles, kWordKinds> kRoles = {{
    {0.85, 1.00, 1.05, 0.85, 0.45, 0.35},  // kNoun
    {0.85, 0.45, 0.50, 0.95, 0.75, 0.40},  // kPlural
    {0.40, 1.00, 1.00, 0.55, 0.45, 0.45},  // kAdjective
    {0.30, 0.90, 1.00, 0.25, 0.70, 0.90},  // kParticiple
    {0.75, 0.80, 1.05, 0.90, 0.70, 0.55},  // kGerund
    {0.05, 0.20, 0.25, 0.15, 1.10, 1.00},  // kVerb
    {0.30, 0.50, 0.60, 0.60, 0.80, 0.85},  // kVague
    {0.15, 0.50, 0.50, 0.20, 0.90, 0.90},  // kFiller
    {0.05, 0.30, 0.45, 0.35, 0.75, 0.80},  // kNumber
    {0.05, 0.55, 0.60, 0.45, 0.80, 0.65},  // kLetter
    {1.90, 0.70, 0.50, 1.00, 1.00, 0.60},  // kRussianNoun
    {0.70, 1.15, 0.55, 0.50, 0.90, 0.55},  // kRussianAdjective
    {0.90, 0.90, 0.75, 0.85, 0.80, 0.80},  // kHanNoun
    {1.10, 0.80, 0.75, 0.70, 0.90, 0.75},  // kHanName
    {0.65, 0.75, 0.70, 0.80, 0.90, 0.85},  // kHanAction
    {0.55, 0.80, 0.65, 0.45, 0.80, 0.95},  // kHanModifier
    {0.45, 0.90, 0.90, 0.80, 0.65, 0.60},  // kHanCharacter
    {0.00, 0.85, 1.20, 0.10, 0.85, 1.00},  // kParticle
}};

// By the link that an end of the run cuts.
inline constexpr std::array<float, kLinks> kOpens = {0.4, 1, 1.1, 0.75, 1};
inline constexpr std::array<float, kLinks> kCloses = {0.4, 1, 1, 1, 1};
// By the Capitals of the last word.
inline constexpr std::array<float, 3> kCapitals = {1, 1.3, 1.4};
// By length: the factor for growing to it.
inline constexpr std::array<float, KeywordOptions::kLongestPhrase + 1> kGrowth = {
    0, 1, 1.8, 1, 0.85, 0.8, 0.8, 0.8, 0.8};

// For a recurring run that is always part of one phrase with at least kPlausible of its evidence.
inline constexpr float kFragment = 0.6;
inline constexpr float kPlausible = 0.4;

inline const Roles& roles(const Word& word) { return kRoles[static_cast<size_t>(word.kind)]; }
inline float capitals(const Word& word) { return kCapitals[static_cast<size_t>(word.capitals)]; }

// For a run that starts at `place`. A document's first word never continues a phrase.
inline float before(std::span<const Word> words, size_t place) {
  const float cut = kOpens[static_cast<size_t>(words[place].link)];
  return words[place].continues_phrase() ? cut * roles(words[place - 1]).before : cut;
}

// For a run that ends at `place`.
inline float after(std::span<const Word> words, size_t place) {
  const float own = capitals(words[place]);
  if (place + 1 == words.size() || !words[place + 1].continues_phrase()) return own;
  const Word& next = words[place + 1];
  return own * kCloses[static_cast<size_t>(next.link)] * roles(next).after;
}

}  // namespace thresher::evidence
