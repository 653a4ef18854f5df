// Where our idea of a Chinese word differs from that of jieba's data, which lists many phrases.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace thresher {

struct Entry {
  uint32_t frequency = 0;
  std::string tag;
};
using Entries = std::unordered_map<std::u32string_view, Entry>;

// The words that the entry `word` is made of; itself alone if it is one word.
std::vector<std::u32string_view> parts_of(std::u32string_view word, const Entries& entries);

// Whether a character is too much a word of its own to be part of an unknown one.
bool stands_alone(char32_t character, const Entries& entries);

}  // namespace thresher
