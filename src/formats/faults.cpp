#include "formats/faults.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace thresher {

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;
  const auto* const bytes = reinterpret_cast<const uint8_t*>(text.data());
  std::string shown;
  size_t next = 0;
  while (next < std::min(text.size(), kLongest)) {
    const size_t start = next;
    UChar32 character = 0;
    U8_NEXT(bytes, next, text.size(), character);
    shown += character < 0 || u_iscntrl(character) != 0 ? "?" : text.substr(start, next - start);
  }
  return next < text.size() ? shown + "..." : shown;
}

}  // namespace thresher
