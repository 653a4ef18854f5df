#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "formats/stream_reader.h"

namespace thresher {

// The character at `next`, which moves past it; negative if the bytes there are not UTF-8.
int32_t decode_utf8_at(std::string_view text, size_t& next);

bool is_utf8(std::string_view text);
// Where `text` stops being UTF-8; its size if it never does.
size_t utf8_prefix_size(std::string_view text);

struct ByteOrderMark {
  std::string_view bytes;
  std::string_view encoding;
};
inline constexpr ByteOrderMark kUtf8Mark = {"\xEF\xBB\xBF", "UTF-8"};

// The mark that starts `bytes`; empty if there is none.
ByteOrderMark byte_order_mark(std::string_view bytes);

// ICU's own name for an encoding, such as "UTF-8" for "utf8"; empty if it knows none such.
std::string canonical_encoding(const std::string& name);

// Converts to UTF-8. What is not valid in the encoding becomes a byte that is not valid in UTF-8,
// so that the fault is found later, in its own record. Not thread-safe.
class Transcoder {
 public:
  // `encoding` must be one that ICU knows.
  explicit Transcoder(const std::string& encoding);
  ~Transcoder();
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;

  // Appends to `out`. A character may be split between calls, until one says that it is the `last`.
  void convert(std::string_view in, bool last, Bytes& out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

StreamReader transcoded(StreamReader in, const std::string& encoding);

}  // namespace thresher
