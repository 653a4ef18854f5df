// The framing of Avro container files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/avro.h"
#include "formats/avro_schema.h"
#include "formats/codec.h"

namespace thresher {

struct AvroHeader {
  AvroSchema schema;
  Codec codec;
  std::string codec_name;
  std::string sync_marker;
};

struct AvroBlock {
  uint64_t count;
  std::string_view bytes;  // As stored.
};

AvroHeader read_avro_header(ByteReader& in);
AvroBlock read_avro_block(ByteReader& in, const AvroHeader& header);

// The number of items in the next run of an array or map; zero at its end.
inline uint64_t read_avro_run(ByteReader& in) {
  const int64_t count = read_avro_long(in);
  if (count >= 0) return static_cast<uint64_t>(count);
  read_avro_long(in);  // A negative count is followed by the run's size.
  return 0 - static_cast<uint64_t>(count);
}

}  // namespace thresher
