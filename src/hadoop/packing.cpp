#include "hadoop/packing.h"

#include <zstd.h>

#include <array>

namespace thresher {
namespace {

constexpr size_t kPieceSize = 512 * kKiB;
constexpr int kLevel = 1;

// Valid until the next read.
std::string_view take(StreamReader& in, size_t size) {
  if (in.window().size() < size) in.peek(std::max(size, kPieceSize));
  const std::string_view bytes = ByteReader(in.window()).bytes(size);
  in.consume(size);
  return bytes;
}

uint64_t take_size(StreamReader& in) { return load<uint64_t>(take(in, sizeof(uint64_t)).data()); }

void write_size(uint64_t size, Sink& out) { out.write(bytes_of<uint64_t>(std::array{size})); }

}  // namespace

void pack(std::string_view bytes, Sink& out) {
  write_size(bytes.size(), out);
  Bytes packed(ZSTD_compressBound(std::min(bytes.size(), kPieceSize)));
  for (size_t begin = 0; begin < bytes.size(); begin += kPieceSize) {
    const std::string_view piece = bytes.substr(begin, kPieceSize);
    const size_t size =
        ZSTD_compress(packed.data(), packed.size(), piece.data(), piece.size(), kLevel);
    if (ZSTD_isError(size) != 0) throw Error("cannot compress: {}", ZSTD_getErrorName(size));
    write_size(size, out);
    out.write({packed.data(), size});
  }
}

Bytes unpack(StreamReader& in) {
  Bytes bytes(take_size(in));
  for (size_t begin = 0; begin < bytes.size(); begin += kPieceSize) {
    const std::string_view packed = take(in, take_size(in));
    const size_t size = std::min(kPieceSize, bytes.size() - begin);
    if (ZSTD_decompress(bytes.data() + begin, size, packed.data(), packed.size()) != size) {
      throw DamagedData("what an earlier task left on the cluster is damaged");
    }
  }
  return bytes;
}

void copy_packed(StreamReader& in, Sink& out) {
  const uint64_t size = take_size(in);
  write_size(size, out);
  for (uint64_t begin = 0; begin < size; begin += kPieceSize) {
    const std::string_view packed = take(in, take_size(in));
    write_size(packed.size(), out);
    out.write(packed);
  }
}

}  // namespace thresher
