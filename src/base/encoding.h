// Integers and strings as bytes. Fixed-width values are little-endian unless named otherwise.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/buffer.h"
#include "base/error.h"

namespace thresher {

static_assert(std::endian::native == std::endian::little);

inline constexpr size_t kMaxVarintSize = 10;

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Returns the end of what it wrote, as do the other store functions.
template <class T>
char* store(char* out, T value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

// Converts to or from big-endian order, in which unsigned numbers sort as their bytes do.
inline uint32_t big_endian(uint32_t value) { return __builtin_bswap32(value); }
inline uint64_t big_endian(uint64_t value) { return __builtin_bswap64(value); }

// LEB128: seven bits a byte, lowest first.
inline char* store_varint(char* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

template <class T>
void put_fixed(Bytes& out, T value) {
  store(out.extend(sizeof value), value);
}

inline void put_varint(Bytes& out, uint64_t value) {
  out.truncate(store_varint(out.extend(kMaxVarintSize), value));
}

// A varint length, then the bytes.
inline void put_string(Bytes& out, std::string_view text) {
  put_varint(out, text.size());
  out.append(text);
}

// Reads what the put functions wrote. Throws DamagedData rather than pass the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes)
      : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  bool empty() const { return next_ == end_; }
  size_t size() const { return static_cast<size_t>(end_ - next_); }
  std::string_view rest() const { return {next_, size()}; }

  std::string_view bytes(uint64_t count) {
    if (count > size()) fail();
    next_ += count;
    return {next_ - count, count};
  }
  template <class T>
  T fixed() {
    return load<T>(bytes(sizeof(T)).data());
  }
  uint64_t varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = fixed<uint8_t>();
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    fail();
  }
  std::string_view string() { return bytes(varint()); }

 private:
  [[noreturn, gnu::cold, gnu::noinline]] static void fail() {
    throw DamagedData("the data is cut short or damaged");
  }

  const char* next_;
  const char* end_;
};

}  // namespace thresher
