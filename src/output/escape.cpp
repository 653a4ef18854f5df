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

// Calls `visit` with each character and its bytes. A byte that is not UTF-8 comes as a surrogate.
template <class Visit>
void for_characters(std::string_view text, Visit visit) {
  for (uint32_t place = 0; place < text.size();) {
    const uint32_t begin = place;
    char32_t character = next_character(text, place);
    if (character == 0xFFFD && text.substr(begin, place - begin) != "\uFFFD") {
      character = 0xDC00 + static_cast<unsigned char>(text[begin]);
      place = begin + 1;
    }
    visit(character, text.substr(begin, place - begin));
  }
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
  if (has(text, kInJson)) {
    for_characters(text, [&out](char32_t character, std::string_view bytes) {
      if (const std::string_view escape = short_escape(bytes[0]); !escape.empty()) {
        out.append(escape);
      } else if (character == '"') {
        out.append(R"(\")"sv);
      } else if (character < 0x20 || is_stray_byte(character)) {
        fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<uint32_t>(character));
      } else {
        out.append(bytes);
      }
    });
  } else {
    out.append(text);
  }
  out.push_back('"');
}

void put_display_text(Bytes& out, std::string_view text) {
  for_characters(text, [&out](char32_t character, std::string_view bytes) {
    if (character >= '\t' && character <= '\r') {
      out.push_back(' ');
    } else if (character < 0x20 || (character >= 0x7F && character < 0xA0) ||
               is_stray_byte(character)) {
      out.append("\uFFFD"sv);
    } else {
      out.append(bytes);
    }
  });
}

}  // namespace thresher
