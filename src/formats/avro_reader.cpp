#include "formats/avro_reader.h"

#include <array>

#include "base/names.h"
#include "formats/container.h"

namespace thresher {
namespace {

constexpr auto kCodecs = std::to_array<Named<Codec>>({
    {"null", Codec::kNone},
    {"deflate", Codec::kDeflate},
    {"snappy", Codec::kAvroSnappy},
    {"zstandard", Codec::kZstd},
    {"bzip2", Codec::kBzip2},
    {"xz", Codec::kXz},
});

// Nothing else bounds the count of records that take no bytes.
constexpr int64_t kMostEmptyRecords = 100'000;

}  // namespace

AvroHeader read_avro_header(ByteReader& in) {
  read_magic(in, kAvroMagic, "this is not an Avro container file; see --input-format");
  std::string_view schema;
  std::string_view codec_name = "null";
  while (uint64_t left = read_avro_run(in)) {
    for (; left > 0; --left) {
      const std::string_view key = read_avro_string(in);
      const std::string_view value = read_avro_string(in);
      if (key == "avro.schema") schema = value;
      if (key == "avro.codec") codec_name = value;
    }
  }
  const std::string_view sync_marker = in.bytes(kSyncSize);
  if (schema.empty()) throw Malformed("the Avro header has no schema");
  const auto* const codec = std::ranges::find(kCodecs, codec_name, &Named<Codec>::name);
  if (codec == kCodecs.end()) {
    throw Malformed(
        "the Avro codec \"{}\" is not one of null, deflate, snappy, zstandard, bzip2, xz",
        excerpt(codec_name));
  }
  return {AvroSchema(schema), codec->value, std::string(codec_name), std::string(sync_marker)};
}

AvroBlock read_avro_block(ByteReader& in, const AvroHeader& header) {
  const int64_t count = read_avro_long(in);
  if (count < 0 || (count > kMostEmptyRecords && header.schema.root().takes_no_bytes)) {
    throw Malformed("the file is damaged: a block has an impossible count");
  }
  const std::string_view bytes = read_block(in, read_avro_long(in));
  read_sync(in, header.sync_marker);
  return {static_cast<uint64_t>(count), bytes};
}

}  // namespace thresher
