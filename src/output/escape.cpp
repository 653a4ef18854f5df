#include "output/escape.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "base/error.h"
#include "text/utf8.h"

namespace thresher {
namespace {

using namespace std::string_view_literals;

enum Special : uint8_t { kInTsv = 1, kInCsv = 2, kInJson = 4 };

constexpr auto kSpecials = [] {
  std::array<uint8_t, 256> specials{};
  for (size_t byte = 0; byte < specials.size(); ++byte) {
    if (byte < 0x20 || byte >= 0x80) specials[byte] = kInJson;
  }
  for (const unsigned char byte : "\t\n\r\\"sv) specials[byte] |= kInTsv;
  // Spreadsheets in many countries also split at semicolons and tabs.
  for (const unsigned char byte : ",;\t\n\r\""sv) specials[byte] |= kInCsv;
  for (const unsigned char byte : "\"\\"sv) specials[byte] |= kInJson;
  return specials;
}();

bool has(std::string_view text, Special kind) {
  unsigned found = 0;
  for (const char byte : text) found |= kSpecials[static_cast<unsigned char>(byte)];
  return (found & kind) != 0;
}

// The escape that TSV and JSON share for `byte`, if there is one.
std::string_view short_escape(char byte) {
  switch (byte) {
    case '\t':
      return "\\t";
    case '\n':
      return "\\n";
    case '\r':
      return "\\r";
    case '\\':
      return "\\\\";
    default:
      return {};
  }
}

// Moves `place` past a character. A byte that is not UTF-8 comes as a surrogate.
char32_t next_character_or_byte(std::string_view text, uint32_t& place) {
  const uint32_t begin = place;
  const char32_t character = next_character(text, place);
  if (character != 0xFFFD || text.substr(begin, place - begin) == "\uFFFD") return character;
  place = begin + 1;
  return 0xDC00 + static_cast<unsigned char>(text[begin]);
}

// The first place from `place` on whose byte is special in JSON, or the end.
uint32_t skip_plain_json(std::string_view text, uint32_t place) {
  const auto is_special = [text](size_t at) {
    return kSpecials[static_cast<unsigned char>(text[at])] & kInJson;
  };
  constexpr uint32_t kStep = 8;
  for (; place + kStep <= text.size() && is_special(place) == 0; place += kStep) {
    unsigned found = 0;
#pragma GCC unroll 8
    for (size_t index = 1; index < kStep; ++index) found |= is_special(place + index);
    if (found != 0) break;
  }
  while (place < text.size() && is_special(place) == 0) ++place;
  return place;
}

bool is_stray_byte(char32_t character) { return character >= 0xDC80 && character <= 0xDCFF; }

}  // namespace

void put_tsv_text(Bytes& out, std::string_view text) {
  if (!has(text, kInTsv)) {
    out.append(text);
    return;
  }
  for (const char& byte : text) {
    const std::string_view escape = short_escape(byte);
    out.append(escape.empty() ? std::string_view(&byte, 1) : escape);
  }
}

void put_csv_text(Bytes& out, std::string_view text) {
  const bool quoted = has(text, kInCsv);
  if (quoted) out.push_back('"');
  const size_t first = text.find_first_not_of(' ');
  if (first < text.size() && "=+-@\t\r\n"sv.find(text[first]) != std::string_view::npos) {
    out.push_back('\'');
  }
  if (!quoted) {
    out.append(text);
    return;
  }
  for (const char byte : text) {
    if (byte == '"') out.push_back('"');
    out.push_back(byte);
  }
  out.push_back('"');
}

void put_json_string(Bytes& out, std::string_view text) {
  out.push_back('"');
  uint32_t copied = 0;
  for (uint32_t place = skip_plain_json(text, 0); place < text.size();
       place = skip_plain_json(text, place)) {
    const uint32_t begin = place;
    const char32_t character = next_character_or_byte(text, place);
    if (character >= 0x80 && !is_stray_byte(character)) continue;
    out.append(text.substr(copied, begin - copied));
    copied = place;
    if (const std::string_view escape = short_escape(text[begin]); !escape.empty()) {
      out.append(escape);
    } else if (character == '"') {
      out.append(R"(\")"sv);
    } else {
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<uint32_t>(character));
    }
  }
  out.append(text.substr(copied));
  out.push_back('"');
}

void put_display_text(Bytes& out, std::string_view text) {
  for (uint32_t place = 0; place < text.size();) {
    const uint32_t begin = place;
    const char32_t character = next_character_or_byte(text, place);
    if (character >= '\t' && character <= '\r') {
      out.push_back(' ');
    } else if (character < 0x20 || (character >= 0x7F && character < 0xA0) ||
               is_stray_byte(character)) {
      out.append("\uFFFD"sv);
    } else {
      out.append(text.substr(begin, place - begin));
    }
  }
}

}  // namespace thresher
