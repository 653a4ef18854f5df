#include "formats/text_encoding.h"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "base/error.h"

namespace thresher {
namespace {

using namespace std::string_view_literals;

constexpr char kNotUtf8 = '\xFF';

icu::LocalUConverterPointer open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  return converter;
}

void append_as_utf8(std::span<const UChar> units, Bytes& out) {
  const size_t room = 3 * units.size();
  char* const start = out.extend(room);
  int32_t size = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strToUTF8(start, static_cast<int32_t>(room), &size, units.data(),
              static_cast<int32_t>(units.size()), &status);
  out.truncate(start + size);
  if (U_FAILURE(status) != 0) out.push_back(kNotUtf8);
}

class TranscodedStream final : public ByteStream {
 public:
  TranscodedStream(StreamReader in, const std::string& encoding)
      : in_(std::move(in)), transcoder_(encoding) {}

  size_t read_some(std::span<char> into) override {
    while (unread_.empty() && !ended_) {
      const std::string_view bytes = in_.peek_some();
      ended_ = bytes.empty();
      converted_.clear();
      transcoder_.convert(bytes, ended_, converted_);
      in_.consume(bytes.size());
      unread_ = view(converted_);
    }
    const size_t count = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(count);
    return count;
  }
  bool silent() override { return unread_.empty() && in_.window().empty() && in_.silent(); }

 private:
  StreamReader in_;
  Transcoder transcoder_;
  Bytes converted_;
  std::string_view unread_;
  bool ended_ = false;
};

}  // namespace

int32_t decode_utf8_at(std::string_view text, size_t& next) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(text.data());
  UChar32 character = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): it is inside ICU's macro.
  U8_NEXT(bytes, next, text.size(), character);
  return character;
}

bool is_utf8(std::string_view text) { return text.empty() || simdjson::validate_utf8(text); }

size_t utf8_prefix_size(std::string_view text) {
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    if (decode_utf8_at(text, next) < 0) return start;
  }
  return text.size();
}

ByteOrderMark byte_order_mark(std::string_view bytes) {
  static constexpr auto kMarks = std::to_array<ByteOrderMark>({
      kUtf8Mark,
      {"\xFF\xFE\0\0"sv, "UTF-32LE"},
      {"\0\0\xFE\xFF"sv, "UTF-32BE"},
      {"\xFF\xFE", "UTF-16LE"},
      {"\xFE\xFF", "UTF-16BE"},
      {"\x84\x31\x95\x33", "GB18030"},
  });
  for (const ByteOrderMark& mark : kMarks) {
    if (bytes.starts_with(mark.bytes)) return mark;
  }
  return {};
}

std::string canonical_encoding(const std::string& name) {
  const icu::LocalUConverterPointer converter = open_converter(name);
  UErrorCode status = U_ZERO_ERROR;
  return name.empty() || converter.isNull() != 0 ? "" : ucnv_getName(converter.getAlias(), &status);
}

struct Transcoder::State {
  icu::LocalUConverterPointer converter;
  std::array<UChar, 4096> units;
};

Transcoder::Transcoder(const std::string& encoding) : state_(std::make_unique<State>()) {
  state_->converter = open_converter(encoding);
  if (state_->converter.isNull() != 0) throw Error("cannot convert from {}", encoding);
}

Transcoder::~Transcoder() = default;

void Transcoder::convert(std::string_view in, bool last, Bytes& out) {
  if (in.empty()) in = "";  // ICU refuses a null pointer.
  const char* next = in.data();
  UChar* const units = state_->units.data();
  UChar* end = units;
  while (true) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(state_->converter.getAlias(), &end, units + state_->units.size(), &next,
                   in.data() + in.size(), nullptr, static_cast<UBool>(last), &status);
    const bool full = status == U_BUFFER_OVERFLOW_ERROR;
    const bool split_pair = full && U16_IS_LEAD(end[-1]);
    append_as_utf8({units, split_pair ? end - 1 : end}, out);
    if (U_SUCCESS(status) != 0) return;
    if (!full) out.push_back(kNotUtf8);
    if (split_pair) units[0] = end[-1];
    end = split_pair ? units + 1 : units;
  }
}

StreamReader transcoded(StreamReader in, const std::string& encoding) {
  BufferPool& pool = in.pool();
  return {std::make_unique<TranscodedStream>(std::move(in), encoding), pool};
}

}  // namespace thresher
