// The framing of SequenceFiles, and the types that their keys and values may have.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/encoding.h"
#include "formats/codec.h"

namespace thresher {

enum class Writable : uint8_t { kText, kBytes, kNull, kInt, kLong, kVariableLong };

struct SequenceFileHeader {
  Writable key;
  Writable value;  // kText or kBytes.
  Codec codec;
  bool has_blocks;  // Otherwise the codec is applied to each value.
  std::string description;
  std::string sync_marker;
};

// One record, one block of them, or a lone sync marker. All parts are as stored.
struct SequenceFileFrame {
  uint64_t count;
  std::string_view keys;
  std::string_view values;
  std::string_view key_sizes;  // These two only in blocks.
  std::string_view value_sizes;
};

SequenceFileHeader read_sequence_file_header(ByteReader& in);
SequenceFileFrame read_sequence_file_frame(ByteReader& in, const SequenceFileHeader& header);

// The contents of a serialised value. A number is written out in `digits`. Throws DamagedData.
std::string_view writable_text(Writable type, std::string_view bytes, std::array<char, 20>& digits);

}  // namespace thresher
