#include "formats/json_string.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "formats/byte_scan.h"
#include "formats/faults.h"

namespace thresher {
namespace {

constexpr size_t kBlock = 64;
constexpr size_t kUnitSize = 6;  // \uXXXX

// By the byte after the backslash; zero unless the two are a whole escape.
constexpr std::array<char, 256> kShortEscapes = [] {
  std::array<char, 256> table{};
  constexpr std::string_view kWritten = "\"\\/bfnrt";
  constexpr std::string_view kMeant = "\"\\/\b\f\n\r\t";
  for (size_t index = 0; index < kWritten.size(); ++index) {
    table[static_cast<uint8_t>(kWritten[index])] = kMeant[index];
  }
  return table;
}();

// The UTF-16 unit of the escape at `position`; negative if there is no such escape.
UChar32 unit_at(std::string_view text, size_t position) {
  if (position + kUnitSize > text.size() || text[position] != '\\' || text[position + 1] != 'u') {
    return -1;
  }
  const char* const end = text.data() + position + kUnitSize;
  uint16_t unit = 0;
  return std::from_chars(end - 4, end, unit, 16).ptr == end ? unit : -1;
}

// Decodes the \u escape or pair of them at `next`, and moves past it. Returns the end of its
// output.
char* put_character(std::string_view text, size_t& next, char* out) {
  UChar32 character = unit_at(text, next);
  if (character < 0) throw BadRecord("not valid JSON: a \\ escape is wrong");
  next += kUnitSize;
  if (U16_IS_LEAD(character) && U16_IS_TRAIL(unit_at(text, next))) {
    character = U16_GET_SUPPLEMENTARY(character, unit_at(text, next));
    next += kUnitSize;
  }
  size_t size = 0;
  U8_APPEND_UNSAFE(out, size, U_IS_SURROGATE(character) ? 0xFFFD : character);
  return out + size;
}

}  // namespace

void append_unescaped(std::string_view escaped, Bytes& out) {
  char* end = out.extend(escaped.size() + kBlock);
  size_t next = 0;
  // No run is longer than a block, and a copy of fixed size needs no branch.
  const auto copy_up_to = [&](size_t position) {
    std::memcpy(end, escaped.data() + next, kBlock);
    end += position - next;
    next = position;
  };
  std::array<uint64_t, 64> backslashes;
  for (size_t index = 0, base = 0; base < escaped.size(); ++index, base += kBlock) {
    if (index % backslashes.size() == 0) {
      mark_byte(escaped.substr(base, backslashes.size() * kBlock), '\\', backslashes.data());
    }
    for (uint64_t left = backslashes[index % backslashes.size()]; left != 0; left &= left - 1) {
      const size_t position = base + static_cast<size_t>(std::countr_zero(left));
      if (position < next) continue;  // It is part of the escape before.
      copy_up_to(position);
      if (const char byte = kShortEscapes[static_cast<uint8_t>(escaped[next + 1])]; byte != 0) {
        *end++ = byte;
        next += 2;
      } else {
        end = put_character(escaped, next, end);
      }
    }
    if (const size_t stop = std::min(base + kBlock, escaped.size()); next < stop) copy_up_to(stop);
  }
  out.truncate(end);
}

}  // namespace thresher
