// Checked access to the bytes of a segment, which may be damaged in any way.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/encoding.h"
#include "base/error.h"

namespace thresher {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_broken(const char* sign) {
  throw DamagedData(sign);
}

inline void require_intact(bool condition, const char* sign) {
  if (!condition) [[unlikely]] {
    throw_broken(sign);
  }
}

inline std::string_view stored_range(std::string_view bytes, uint64_t begin, uint64_t end) {
  require_intact(begin <= end && end <= bytes.size(), "an offset is out of range");
  return {bytes.data() + begin, end - begin};
}

// Plain values end to end, at any alignment.
template <class T>
class StoredArray {
 public:
  StoredArray() = default;
  explicit StoredArray(std::string_view bytes)
      : data_(bytes.data()), size_(bytes.size() / sizeof(T)) {}

  size_t size() const { return size_; }
  T operator[](size_t index) const {
    assert(index < size_);
    return load<T>(data_ + (index * sizeof(T)));
  }

 private:
  const char* data_ = nullptr;
  size_t size_ = 0;
};

// The first index in [begin, end) for which `is_before` is false; `end` if there is none.
template <class IsBefore>
size_t first_not(size_t begin, size_t end, IsBefore is_before) {
  if (begin == end) return end;
  for (size_t size = end - begin; size > 1; size -= size / 2) {
    begin += is_before(begin + (size / 2) - 1) ? size / 2 : 0;
  }
  return begin + static_cast<size_t>(is_before(begin));
}

}  // namespace thresher
