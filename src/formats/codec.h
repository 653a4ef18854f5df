// Decompression. Damaged data throws DamagedData, and the libraries' memory is charged.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "formats/stream_reader.h"

namespace thresher {

enum class Codec : uint8_t {
  kNone,
  kGzip,
  kZstd,
  kBzip2,
  kXz,
  // These occur only as blocks inside Avro files and SequenceFiles.
  kDeflate,
  kZlib,
  kAvroSnappy,
  kHadoopSnappy,
};

// The codec whose magic number starts `bytes`, or kNone.
Codec codec_of_contents(std::string_view bytes);
// The codec that an extension such as ".gz" promises, or kNone.
Codec codec_of_extension(std::string_view extension);

// Decodes gzip, zstd, bzip2 or xz bit by bit, through any number of streams joined end to end.
class Decompressor {
 public:
  static std::unique_ptr<Decompressor> create(Codec codec);

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  // Moves `in` past what it used, and returns how much of `out` it filled. Call it with an empty
  // `in` only when there is no more: it then returns zero once it has given everything, and throws
  // if the data is cut short.
  size_t decode(std::string_view& in, std::span<char> out);

 protected:
  struct Step {
    size_t unused_input;
    size_t unused_output;
    bool stream_ended;
  };

 private:
  virtual void start_stream() = 0;
  // Neither argument is longer than 1 MiB.
  virtual Step step(std::string_view in, std::span<char> out) = 0;

  bool between_streams_ = true;
};

StreamReader decompressed(StreamReader in, Codec codec);

}  // namespace thresher
