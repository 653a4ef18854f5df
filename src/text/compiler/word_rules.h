// Where our idea of a Chinese word differs from that of jieba's data.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace thresher {

struct Entry {
  uint32_t frequency = 0;
  std::string tag;
};
using Entries = std::map<std::u32string, Entry, std::less<>>;

// Whether an entry is several words, so that the segmenter must not choose it.
bool is_phrase(std::u32string_view word, const Entries& entries);

// Whether a character is too much a word of its own to be part of an unknown one.
bool stands_alone(char32_t character, const Entries& entries);

}  // namespace thresher
