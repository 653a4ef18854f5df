// What the reader and the writer of Hadoop's SequenceFiles (version 6) share.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/encoding.h"

namespace thresher {

inline constexpr std::string_view kSequenceFileMagic = "SEQ\x06";
inline constexpr std::string_view kTextClass = "org.apache.hadoop.io.Text";
// Stands where a record's length would, before a sync marker.
inline constexpr uint32_t kSyncEscape = UINT32_MAX;

// Hadoop's variable-length integer is one byte from -112 to 127. Otherwise that byte gives the sign
// and the number of big-endian bytes that follow.
inline void put_hadoop_length(Bytes& out, uint64_t length) {
  if (length < 128) {
    out.push_back(static_cast<char>(length));
    return;
  }
  const int size = (static_cast<int>(std::bit_width(length)) + 7) / 8;
  out.push_back(static_cast<char>(-112 - size));
  for (int byte = size - 1; byte >= 0; --byte) {
    out.push_back(static_cast<char>(length >> (8 * byte)));
  }
}

inline void put_hadoop_text(Bytes& out, std::string_view text) {
  put_hadoop_length(out, text.size());
  out.append(text);
}

inline int64_t read_hadoop_long(ByteReader& in) {
  const auto first = in.fixed<int8_t>();
  if (first >= -112) return first;
  const bool negative = first < -120;
  uint64_t value = 0;
  for (const char byte : in.bytes(static_cast<uint64_t>((negative ? -120 : -112) - first))) {
    value = (value << 8) | static_cast<uint8_t>(byte);
  }
  return static_cast<int64_t>(negative ? ~value : value);
}

inline std::string_view read_hadoop_text(ByteReader& in) {
  return in.bytes(static_cast<uint64_t>(read_hadoop_long(in)));
}

inline uint32_t read_hadoop_int(ByteReader& in) { return big_endian(in.fixed<uint32_t>()); }

}  // namespace thresher
