#include "formats/faults.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "formats/text_encoding.h"

namespace thresher {

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;

  std::string shown;
  size_t next = 0;
  while (next < std::min(text.size(), kLongest)) {
    const size_t start = next;
    const int32_t character = decode_utf8_at(text, next);
    shown += character < 0 || u_iscntrl(character) != 0 ? "?" : text.substr(start, next - start);
  }
  return next < text.size() ? shown + "..." : shown;
}

}  // namespace thresher
