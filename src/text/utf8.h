// Steps through UTF-8. An ill-formed sequence reads as U+FFFD.
#pragma once

#include <unicode/utf8.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace thresher {

// The character at `place`, which it moves past it.
inline char32_t next_character(std::string_view text, uint32_t& place) {
  UChar32 character = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): ICU's macro.
  U8_NEXT_OR_FFFD(reinterpret_cast<const uint8_t*>(text.data()), place, text.size(), character);
  return static_cast<char32_t>(character);
}

// The character before `place`, which it moves to that character's start.
inline char32_t previous_character(std::string_view text, uint32_t& place) {
  UChar32 character = 0;
  auto index = static_cast<int32_t>(place);
  U8_PREV_OR_FFFD(reinterpret_cast<const uint8_t*>(text.data()), 0, index, character);
  place = static_cast<uint32_t>(index);
  return static_cast<char32_t>(character);
}

inline std::u32string decode(std::string_view text) {
  std::u32string characters;
  for (uint32_t place = 0; place < text.size();) characters += next_character(text, place);
  return characters;
}

// Writes up to four bytes, and returns the end of the character.
inline char* store_character(char* out, char32_t character) {
  size_t size = 0;
  U8_APPEND_UNSAFE(out, size, character);
  return out + size;
}

}  // namespace thresher
