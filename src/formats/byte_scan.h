// Searches through bytes, with the widest vectors that the processor has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace thresher {

size_t count_byte(std::string_view text, char byte);

// The position after the last `byte` in `text`; zero if there is none.
size_t end_of_last(std::string_view text, char byte);

// A bit for each of 64 bytes, lowest first.
struct JsonMarks {
  uint64_t quotes;
  uint64_t backslashes;
  uint64_t punctuation;  // Brackets, braces and commas.
};

// Writes one JsonMarks for each 64 bytes of `text`, and one for any that are left.
void mark_json(std::string_view text, JsonMarks* marks);

}  // namespace thresher
