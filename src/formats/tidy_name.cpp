#include "formats/tidy_name.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>
#include <new>

#include "formats/text_encoding.h"

namespace thresher {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00A0";

// By byte: whether a character that starts with it may need tidying. ASCII, the Latin letters of
// Europe, Russian and common Han never do.
constexpr std::array<uint8_t, 256> kMayBeUntidy = [] {
  std::array<uint8_t, 256> table{1};
  for (size_t byte = 0xC0; byte < table.size(); ++byte) {
    const bool is_tidy = (byte >= 0xC3 && byte <= 0xC5) || byte == 0xD0 || byte == 0xD1 ||
                         (byte >= 0xE4 && byte <= 0xE9);
    table[byte] = is_tidy ? 0 : 1;
  }
  return table;
}();

bool is_blank(int32_t character) {
  return character == 0 || character == 0x200B || character == 0xFEFF ||
         u_isUWhiteSpace(character) != 0;
}

std::string_view without_blank_ends(std::string_view name) {
  for (size_t next = 0; !name.empty() && is_blank(decode_utf8_at(name, next)); next = 0) {
    name.remove_prefix(next);
  }
  while (!name.empty()) {
    size_t last = name.size() - 1;
    while (last > 0 && U8_IS_TRAIL(name[last])) --last;
    if (size_t next = last; !is_blank(decode_utf8_at(name, next)) || next < name.size()) break;
    name = name.substr(0, last);
  }
  return name;
}

using GetForm = const icu::Normalizer2* (*)(UErrorCode&);

const icu::Normalizer2& form_of(GetForm get) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const form = get(status);
  if (form == nullptr) throw std::bad_alloc();
  return *form;
}

void normalise(const icu::Normalizer2& form, std::string_view name, std::string& out) {
  out.clear();
  icu::StringByteSink sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  form.normalizeUTF8(0, name, sink, nullptr, status);
}

}  // namespace

std::string_view tidy_unicode_name(std::string_view name, std::string& room) {
  uint8_t may_be_untidy = 0;
  for (const char byte : name) may_be_untidy |= kMayBeUntidy[static_cast<uint8_t>(byte)];
  if (may_be_untidy == 0) return trimmed(name);

  static const icu::Normalizer2& composed = form_of(icu::Normalizer2::getNFCInstance);
  name = without_blank_ends(name);
  UErrorCode status = U_ZERO_ERROR;
  if (name.find(kNoBreakSpace) == std::string_view::npos &&
      composed.isNormalizedUTF8(name, status) != 0) {
    return name;
  }
  normalise(composed, name, room);
  size_t size = 0;
  for (size_t next = 0; next < room.size(); ++size) {
    const bool is_space = std::string_view(room).substr(next).starts_with(kNoBreakSpace);
    room[size] = is_space ? ' ' : room[next];
    next += is_space ? kNoBreakSpace.size() : 1;
  }
  return std::string_view(room).substr(0, size);
}

std::string loose_name(std::string_view name) {
  std::string loose;
  normalise(form_of(icu::Normalizer2::getNFKCCasefoldInstance), name, loose);
  if (loose.ends_with('.')) loose.pop_back();
  return loose;
}

}  // namespace thresher
