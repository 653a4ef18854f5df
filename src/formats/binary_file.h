#pragma once

#include <optional>
#include <string_view>

namespace thresher {

struct BinaryKind {
  std::string_view name;    // "PDF"
  std::string_view advice;  // What would make it readable.
};

// Two ways to tell from its opening bytes that a file is not text.
std::optional<BinaryKind> kind_by_magic(std::string_view opening);
std::optional<BinaryKind> kind_by_controls(std::string_view opening, bool allow_stray_zeros);

}  // namespace thresher
