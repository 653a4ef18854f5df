#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/highlighter.h"

namespace thresher {

// A passage on one line, with "…" where it is cut.
struct Snippet {
  std::string text;
  std::vector<ByteRange> highlights;  // In this text.
};

// The passage of about `size` bytes in which most of the query matches. `marks` are in order.
Snippet make_snippet(std::string_view text, std::span<const Mark> marks, uint32_t size);

// The start of `text`, in whole characters and at most `size` bytes.
std::string_view leading_characters(std::string_view text, size_t size);

}  // namespace thresher
