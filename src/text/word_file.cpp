#include "text/word_file.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <string_view>

#include "base/error.h"
#include "base/file.h"
#include "formats/text_encoding.h"
#include "text/utf8.h"

namespace thresher {
namespace {

// Its words are kept in the options, and in every index and model.
constexpr size_t kLargestFile = 16 * kMiB;

Bytes read_limited(const std::string& path) {
  constexpr size_t kStep = 64 * kKiB;
  File file = File::open(path);
  Bytes bytes;
  for (size_t count = kStep; count != 0;) {
    char* const into = bytes.extend(kStep);
    count = file.read_some({into, kStep});
    bytes.truncate(into + count);
    if (bytes.size() > kLargestFile) throw Error("{}: over the limit of 16 MiB for words", path);
  }
  return bytes;
}

// A byte-order mark counts too: files that were joined have one inside.
bool is_white(char32_t character) {
  return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0 || character == 0xFEFF;
}

// Takes off `text` the characters at its start that are all white, or all not.
std::string_view take_while(std::string_view& text, bool white) {
  uint32_t end = 0;
  for (uint32_t next = 0; next < text.size() && is_white(next_character(text, next)) == white;) {
    end = next;
  }
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end);
  return taken;
}

}  // namespace

std::string_view take_field(std::string_view& text) {
  take_while(text, /*white=*/true);
  return take_while(text, /*white=*/false);
}

std::string read_word_file(const std::string& path) {
  const Bytes stored = read_limited(path);
  const ByteOrderMark mark = byte_order_mark(view(stored));
  std::string_view text = view(stored).substr(mark.bytes.size());
  Bytes converted;
  if (!mark.bytes.empty() && mark.bytes != kUtf8Mark.bytes) {
    Transcoder(std::string(mark.encoding)).convert(text, /*last=*/true, converted);
    text = view(converted);
  }
  // Zero bytes are what UTF-16 without a mark looks like.
  const size_t fault = std::min(utf8_prefix_size(text), text.find('\0'));
  if (fault < text.size()) {
    throw Error("{}:{}: not {} text; save the file as UTF-8", path,
                1 + std::ranges::count(text.substr(0, fault), '\n'),
                mark.bytes.empty() ? kUtf8Mark.encoding : mark.encoding);
  }
  return std::string(text);
}

}  // namespace thresher
