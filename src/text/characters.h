// What the Unicode tokenizer knows of single characters. Thread-safe.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace thresher {

enum class CharacterKind : uint8_t {
  kUnknown,  // Not yet looked up; never returned.
  kSeparator,
  kLetter,  // Of a script that puts spaces between words; also digits and most marks.
  kHan,
  kUnspaced,   // Of the scripts that ICU cuts: Thai, Lao, Khmer, Burmese and kana.
  kExpanding,  // Folds to several characters.
  kAttaching,  // Folds together with what precedes it.
  kInvisible,  // Folds to nothing.
};

struct Character {
  CharacterKind kind : 8;
  char32_t folded : 24;  // For a letter, Han or unspaced character.
};

// The general case: folds a character together with those that attach to it. Each character of the
// result is final.
std::u32string fold_cluster(std::u32string_view cluster);

// The kind of a character that folding has produced: separator, letter, Han or unspaced.
CharacterKind folded_kind(char32_t character);

bool is_latin(char32_t character);

namespace detail {
Character look_up(char32_t character);
// Filled as characters are met, so a short run touches few pages.
extern std::array<std::atomic<uint32_t>, 0x110000> known_characters;
}  // namespace detail

inline Character describe(char32_t character) {
  const auto known =
      std::bit_cast<Character>(detail::known_characters[character].load(std::memory_order_relaxed));
  return known.kind != CharacterKind::kUnknown ? known : detail::look_up(character);
}

}  // namespace thresher
