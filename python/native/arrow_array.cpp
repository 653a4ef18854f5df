#include "arrow_array.h"

#include "base/encoding.h"

namespace thresher::python {
namespace {

// A view is its length, and then either its bytes or a prefix, a buffer and an offset in that.
constexpr size_t kViewSize = 16;
constexpr size_t kInlineBytes = 12;

const char* buffer(const ArrowArray& array, size_t index) {
  return static_cast<const char*>(array.buffers[index]);
}

}  // namespace

ArrowType::ArrowType(const ArrowSchema& schema) {
  const std::string_view format = schema.format;
  const size_t integer = std::string_view("cCsSiIlL").find(format);
  if (format.size() == 1 && integer != std::string_view::npos) {
    kind_ = schema.dictionary != nullptr ? Kind::kDictionary : Kind::kInteger;
    width_ = size_t{1} << (integer / 2);
    signed_ = integer % 2 == 0;
    if (schema.dictionary != nullptr) inner_ = std::make_unique<ArrowType>(*schema.dictionary);
  } else if (format == "u" || format == "U" || format == "z" || format == "Z") {
    kind_ = format == "u" || format == "U" ? Kind::kText : Kind::kBinary;
    width_ = format == "u" || format == "z" ? 4 : 8;
  } else if (format == "vu" || format == "vz") {
    kind_ = format == "vu" ? Kind::kText : Kind::kBinary;
    width_ = kViewSize;
  } else if (format == "+l" || format == "+L") {
    kind_ = Kind::kList;
    width_ = format == "+l" ? 4 : 8;
    inner_ = std::make_unique<ArrowType>(*schema.children[0]);
  } else if (format == "n") {
    kind_ = Kind::kNull;
  }
}

bool ArrowType::is_null(const ArrowArray& array, int64_t index) const {
  if (kind_ == Kind::kNull) return true;
  if (array.null_count == 0 || array.buffers[0] == nullptr) return false;
  const int64_t place = array.offset + index;
  return ((buffer(array, 0)[place / 8] >> (place % 8)) & 1) == 0;
}

std::string_view ArrowType::bytes(const ArrowArray& array, int64_t index) const {
  if (width_ != kViewSize) {
    const int64_t begin = number(array, index);
    return {buffer(array, 2) + begin, static_cast<size_t>(number(array, index + 1) - begin)};
  }
  const char* const entry = buffer(array, 1) + ((array.offset + index) * kViewSize);
  const size_t size = load<uint32_t>(entry);
  if (size <= kInlineBytes) return {entry + 4, size};
  return {buffer(array, 2 + load<uint32_t>(entry + 8)) + load<uint32_t>(entry + 12), size};
}

int64_t ArrowType::number(const ArrowArray& array, int64_t index) const {
  const char* const entry = buffer(array, 1) + ((array.offset + index) * width_);
  switch (width_) {
    case 1:
      return signed_ ? int64_t{load<int8_t>(entry)} : int64_t{load<uint8_t>(entry)};
    case 2:
      return signed_ ? int64_t{load<int16_t>(entry)} : int64_t{load<uint16_t>(entry)};
    case 4:
      return signed_ ? int64_t{load<int32_t>(entry)} : int64_t{load<uint32_t>(entry)};
    default:
      return load<int64_t>(entry);
  }
}

}  // namespace thresher::python
