// Searches through bytes, with the widest vectors that the processor has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace thresher {

size_t count_byte(std::string_view text, char byte);

// The position after the last `byte` in `text`; zero if there is none.
size_t end_of_last(std::string_view text, char byte);

// Writes a word for each 64 bytes of `text` or part of them, with a bit for each `byte`, lowest
// first. It reads up to 63 bytes past the end.
void mark_byte(std::string_view text, char byte, uint64_t* marks);

// A bit for each of 64 bytes, lowest first.
struct JsonMarks {
  uint64_t quotes;
  uint64_t backslashes;
  uint64_t punctuation;  // Brackets, braces and commas.
};

// Writes one JsonMarks for each 64 bytes of `text`, and one for any that are left.
void mark_json(std::string_view text, JsonMarks* marks);

}  // namespace thresher
