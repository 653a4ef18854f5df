#pragma once

#include <cstdint>
#include <string_view>

namespace thresher {

// The bytes from `begin` up to `end` of some text.
struct ByteRange {
  uint32_t begin;
  uint32_t end;

  uint32_t size() const { return end - begin; }
  std::string_view in(const char* text) const { return {text + begin, size()}; }
  bool operator==(const ByteRange&) const = default;
};

}  // namespace thresher
