#include "text/word_file.h"

#include <algorithm>
#include <string_view>

#include "base/error.h"
#include "base/file.h"
#include "formats/text_encoding.h"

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

}  // namespace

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
