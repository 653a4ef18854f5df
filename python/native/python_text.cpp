#include "python_text.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include <algorithm>

#include "base/encoding.h"
#include "formats/text_encoding.h"
#include "text/utf8.h"

namespace thresher::python {
namespace {

void require_success(UErrorCode status) {
  if (U_FAILURE(status)) throw Error("ICU cannot prepare text: {}", u_errorName(status));
}

icu::StringPiece piece_of(std::string_view text) {
  return {text.data(), static_cast<int32_t>(text.size())};
}

const icu::UnicodeSet* characters_up_to(const std::string& version) {
  UErrorCode status = U_ZERO_ERROR;
  auto set = std::make_unique<icu::UnicodeSet>(
      icu::UnicodeString::fromUTF8("[:age=" + version + ":]"), status);
  require_success(status);
  return set.release()->freeze();
}

}  // namespace

bool is_ascii(std::string_view text) {
  uint64_t bits = 0;
  for (; text.size() >= 8; text.remove_prefix(8)) bits |= load<uint64_t>(text.data());
  for (const char byte : text) bits |= static_cast<uint8_t>(byte);
  return (bits & 0x8080808080808080) == 0;
}

bool is_common_ground(std::string_view text, const std::string& unicode_version) {
  static const icu::UnicodeSet* const known = characters_up_to(unicode_version);
  const auto size = static_cast<int32_t>(text.size());
  return is_utf8(text) && known->spanUTF8(text.data(), size, USET_SPAN_CONTAINED) == size;
}

bool is_python_space(char32_t character) {
  if (character >= 0x80) return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0;
  return (character >= '\t' && character <= '\r') || (character >= 0x1C && character <= ' ');
}

void lower(std::string_view text, std::string& out) {
  out.clear();
  icu::StringByteSink sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  icu::CaseMap::utf8ToLower("", 0, piece_of(text), sink, nullptr, status);
  require_success(status);
}

void strip_accents(std::string_view text, bool ascii_only, std::string& out) {
  out.clear();
  icu::StringByteSink sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const nfkd = icu::Normalizer2::getNFKDInstance(status);
  require_success(status);
  nfkd->normalizeUTF8(0, piece_of(text), sink, nullptr, status);
  require_success(status);

  char* kept = out.data();
  for (uint32_t place = 0; place < out.size();) {
    const char32_t character = next_character(out, place);
    const auto code = static_cast<UChar32>(character);
    if (character < 0x80 || (!ascii_only && nfkd->getCombiningClass(code) == 0)) {
      kept = store_character(kept, character);
    }
  }
  out.resize(static_cast<size_t>(kept - out.data()));
}

}  // namespace thresher::python
