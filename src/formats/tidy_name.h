// Labels and items, which are compared byte for byte, without the differences that nobody can see.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/encoding.h"
#include "formats/ascii.h"

namespace thresher {

// Whether every byte is ASCII, and none is zero.
inline bool is_plain_ascii(std::string_view text) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  uint64_t all = 0;
  const auto add = [&all](uint64_t bytes) { all |= bytes | (bytes - kOnes); };
  if (text.size() < sizeof all) {
    for (const char byte : text) add(kOnes * static_cast<uint8_t>(byte));
  } else {
    const size_t last = text.size() - sizeof all;
    for (size_t next = 0; next < last; next += sizeof all) add(load<uint64_t>(&text[next]));
    add(load<uint64_t>(&text[last]));
  }
  return (all & (0x80 * kOnes)) == 0;
}

std::string_view tidy_unicode_name(std::string_view name, std::string& room);

// `name` in NFC, with no-break spaces as spaces, and without white space, zero bytes, zero-width
// spaces and byte-order marks at its ends. The result may lie in `room`.
inline std::string_view tidy_name(std::string_view name, std::string& room) {
  return is_plain_ascii(name) ? trimmed(name) : tidy_unicode_name(name, room);
}

// What is left of a name without its letter case, the width of its letters and a final full stop.
std::string loose_name(std::string_view name);

}  // namespace thresher
