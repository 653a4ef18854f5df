#include "formats/sequence_file_reader.h"

#include <charconv>

#include "base/names.h"
#include "formats/container.h"
#include "formats/sequence_file.h"

namespace thresher {
namespace {

constexpr auto kWritables = std::to_array<Named<Writable>>({
    {"Text", Writable::kText},
    {"BytesWritable", Writable::kBytes},
    {"NullWritable", Writable::kNull},
    {"IntWritable", Writable::kInt},
    {"LongWritable", Writable::kLong},
    {"VIntWritable", Writable::kVariableLong},
    {"VLongWritable", Writable::kVariableLong},
});

constexpr auto kCodecs = std::to_array<Named<Codec>>({
    {"DefaultCodec", Codec::kZlib},
    {"DeflateCodec", Codec::kZlib},
    {"GzipCodec", Codec::kGzip},
    {"BZip2Codec", Codec::kBzip2},
    {"SnappyCodec", Codec::kHadoopSnappy},
    {"ZStandardCodec", Codec::kZstd},
});

// Reads the name of a Java class, which must be one of `known` in `package`.
template <class Enum>
Named<Enum> read_class(ByteReader& in, std::string_view package, std::span<const Named<Enum>> known,
                       std::string_view role) {
  const std::string_view name = read_hadoop_text(in);
  std::string choices;
  for (const Named<Enum>& entry : known) {
    if (name.starts_with(package) && name.substr(package.size()) == entry.name) return entry;
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", entry.name);
  }
  throw Malformed("the SequenceFile's {} class {} is not one of {}", role, excerpt(name), choices);
}

[[noreturn]] void throw_damaged() {
  throw Malformed("the file is damaged: a record has an impossible size");
}

}  // namespace

SequenceFileHeader read_sequence_file_header(ByteReader& in) {
  constexpr std::string_view kPackage = "org.apache.hadoop.io.";
  read_magic(in, kSequenceFileMagic, "this is not a SequenceFile of version 6; see --input-format");
  const auto key = read_class<Writable>(in, kPackage, kWritables, "key");
  const auto value = read_class<Writable>(in, kPackage, std::span(kWritables).first(2), "value");
  const bool compressed = in.fixed<uint8_t>() != 0;
  const bool has_blocks = in.fixed<uint8_t>() != 0;
  SequenceFileHeader header{key.value, value.value, Codec::kNone, compressed && has_blocks};
  header.description = fmt::format("{} and {}", key.name, value.name);
  if (compressed) {
    const auto codec = read_class<Codec>(in, "org.apache.hadoop.io.compress.", kCodecs, "codec");
    header.codec = codec.value;
    header.description += fmt::format(" with {}", codec.name);
  }
  for (uint32_t left = read_hadoop_int(in); left > 0; --left) {  // Metadata.
    read_hadoop_text(in);
    read_hadoop_text(in);
  }
  header.sync_marker = in.bytes(kSyncSize);
  return header;
}

SequenceFileFrame read_sequence_file_frame(ByteReader& in, const SequenceFileHeader& header) {
  SequenceFileFrame frame{};
  const uint32_t size = read_hadoop_int(in);
  if (size == kSyncEscape) {
    read_sync(in, header.sync_marker);
    if (!header.has_blocks) return frame;
    const int64_t count = read_hadoop_long(in);
    if (count < 0) throw_damaged();
    frame.count = static_cast<uint64_t>(count);
    for (std::string_view* part :
         {&frame.key_sizes, &frame.keys, &frame.value_sizes, &frame.values}) {
      *part = read_block(in, read_hadoop_long(in));
    }
    return frame;
  }
  const uint32_t key_size = read_hadoop_int(in);
  if (header.has_blocks || key_size > size) throw_damaged();
  const std::string_view record = read_block(in, size);
  return {.count = 1, .keys = record.substr(0, key_size), .values = record.substr(key_size)};
}

std::string_view writable_text(Writable type, std::string_view bytes,
                               std::array<char, 20>& digits) {
  ByteReader in(bytes);
  const auto written = [&](int64_t number) {
    return std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  };
  std::string_view text;
  switch (type) {
    case Writable::kText:
      text = read_hadoop_text(in);
      break;
    case Writable::kBytes:
      text = in.bytes(read_hadoop_int(in));
      break;
    case Writable::kNull:
      break;
    case Writable::kInt:
      text = written(static_cast<int32_t>(read_hadoop_int(in)));
      break;
    case Writable::kLong:
      text = written(static_cast<int64_t>(big_endian(in.fixed<uint64_t>())));
      break;
    case Writable::kVariableLong:
      text = written(read_hadoop_long(in));
      break;
  }
  if (!in.empty()) throw_damaged();
  return text;
}

}  // namespace thresher
