// What the reader and the writer of Avro container files share.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/encoding.h"

namespace thresher {

inline constexpr std::string_view kAvroMagic = "Obj\x01";

// A zigzag varint: Avro's int and long.
inline void put_avro_long(Bytes& out, int64_t value) {
  put_varint(out, (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63));
}

inline void put_avro_string(Bytes& out, std::string_view text) {
  put_avro_long(out, static_cast<int64_t>(text.size()));
  out.append(text);
}

inline int64_t read_avro_long(ByteReader& in) {
  const uint64_t zigzag = in.varint();
  return static_cast<int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
}

inline std::string_view read_avro_string(ByteReader& in) {
  return in.bytes(static_cast<uint64_t>(read_avro_long(in)));
}

}  // namespace thresher
