// A feature is known by a key: 56 bits of a fixed hash of its spelling, above a byte of traits. So
// counting and scoring handle no strings, and a model holds none of its messages' text. Keys are
// stored in models: any change to them needs a new format version.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/names.h"

namespace thresher {

enum class FeatureKind : uint8_t { kWord = 1, kSymbol, kLength, kWordPair, kCharacters };
inline constexpr auto kFeatureKinds = std::to_array<Named<FeatureKind>>({
    {"word", FeatureKind::kWord},
    {"symbol", FeatureKind::kSymbol},
    {"length", FeatureKind::kLength},
    {"pair", FeatureKind::kWordPair},
    {"characters", FeatureKind::kCharacters},
});

enum class WordClass : uint8_t { kOther, kAdjective, kVerb, kNoun };

// Never zero.
using FeatureKey = uint64_t;

inline constexpr uint32_t kLongestKeyLength = 4;

// `length` is in characters, and at least one.
constexpr FeatureKey make_key(uint64_t hash, FeatureKind kind, uint32_t length = 1,
                              WordClass word_class = WordClass::kOther) {
  return (hash << 8) | (static_cast<uint64_t>(word_class) << 5) |
         ((std::min(length, kLongestKeyLength) - 1) << 3) | static_cast<uint64_t>(kind);
}

constexpr FeatureKind kind_of(FeatureKey key) { return static_cast<FeatureKind>(key & 7); }
constexpr uint32_t length_of(FeatureKey key) { return ((key >> 3) & 3) + 1; }
constexpr WordClass word_class_of(FeatureKey key) { return static_cast<WordClass>((key >> 5) & 3); }

// Whether features of its kind do not overlap in a text, and so are nearly independent.
constexpr bool stands_alone(FeatureKey key) { return kind_of(key) <= FeatureKind::kLength; }

// The hash of a sequence, from the hash of its start and its next element.
constexpr uint64_t extend_hash(uint64_t hash, uint64_t element) {
  const __uint128_t product = __uint128_t{hash + element + 0x2545F4914F6CDD1D} * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace thresher
