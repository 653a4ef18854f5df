#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace thresher {

// Reads "256M", "1.5GiB" or a number of bytes. Units are powers of 1,024. Throws Error.
uint64_t parse_size(std::string_view text);

// "256M": rounded up, in a form that parse_size reads.
std::string format_size(uint64_t bytes);

// "1,234,567".
std::string format_count(uint64_t count);

// "1 document", "2,000 documents". The plural adds an s.
std::string format_count(uint64_t count, std::string_view noun);

}  // namespace thresher
