#include "formats/block_codec.h"

#include <libdeflate.h>
#include <snappy.h>

#include <algorithm>
#include <new>

#include "formats/faults.h"
#include "formats/sequence_file.h"

namespace thresher {
namespace {

[[noreturn]] void throw_damaged() { throw DamagedData("a compressed block is damaged"); }

void append_snappy(std::string_view block, Bytes& out) {
  constexpr size_t kBestRatio = 22;  // Three bytes can stand for 64.
  size_t size = 0;
  if (!snappy::GetUncompressedLength(block.data(), block.size(), &size) ||
      size > kBestRatio * block.size()) {
    throw_damaged();
  }
  if (out.size() + size > kMaxDocumentSize) throw DamagedData(kTooLarge);
  if (size > 0 && !snappy::RawUncompress(block.data(), block.size(), out.extend(size))) {
    throw_damaged();
  }
}

// A raw block, then the CRC-32 of its contents.
void decode_avro_snappy(std::string_view block, Bytes& out) {
  ByteReader in(block);
  append_snappy(in.bytes(block.size() - sizeof(uint32_t)), out);
  if (libdeflate_crc32(0, out.data(), out.size()) != big_endian(in.fixed<uint32_t>())) {
    throw_damaged();
  }
}

// Runs of raw blocks, each run after the size of its contents and each block after its own.
void decode_hadoop_snappy(std::string_view block, Bytes& out) {
  for (ByteReader in(block); !in.empty();) {
    const size_t end = out.size() + read_hadoop_int(in);
    while (out.size() < end) append_snappy(in.bytes(read_hadoop_int(in)), out);
    if (out.size() != end) throw_damaged();
  }
}

}  // namespace

void BlockDecompressor::Free::operator()(libdeflate_decompressor* inflater) const {
  libdeflate_free_decompressor(inflater);
}

// libdeflate is much faster than zlib, but must start again if the room was too small.
void BlockDecompressor::inflate(Codec codec, std::string_view block, Bytes& out) {
  if (!inflater_) inflater_.reset(libdeflate_alloc_decompressor());
  if (!inflater_) throw std::bad_alloc();
  const auto decode =
      codec == Codec::kZlib ? libdeflate_zlib_decompress : libdeflate_deflate_decompress;
  for (size_t room = std::max(out.capacity(), (4 * block.size()) + kKiB);; room *= 2) {
    room = std::min(room, kMaxDocumentSize);
    out.reserve(room);
    size_t size = 0;
    const libdeflate_result result =
        decode(inflater_.get(), block.data(), block.size(), out.data(), room, &size);
    if (result == LIBDEFLATE_SUCCESS) {
      out.resize(size);
      return;
    }
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) throw_damaged();
    if (room == kMaxDocumentSize) throw DamagedData(kTooLarge);
  }
}

void BlockDecompressor::decode_stream(Codec codec, std::string_view block, Bytes& out) {
  if (codec != stream_codec_) {
    stream_ = Decompressor::create(codec);
    stream_codec_ = codec;
  }
  while (true) {
    const bool last = block.empty();
    const size_t room = std::max(out.capacity() - out.size(), 64 * kKiB);
    char* const start = out.extend(room);
    const size_t count = stream_->decode(block, {start, room});
    out.truncate(start + count);
    if (out.size() > kMaxDocumentSize) throw DamagedData(kTooLarge);
    if (last && count == 0) return;
  }
}

std::string_view BlockDecompressor::decompress(Codec codec, std::string_view block, Bytes& out) {
  if (codec == Codec::kNone || block.empty()) return block;
  out.clear();
  if (codec == Codec::kDeflate || codec == Codec::kZlib) {
    inflate(codec, block, out);
  } else if (codec == Codec::kAvroSnappy) {
    decode_avro_snappy(block, out);
  } else if (codec == Codec::kHadoopSnappy) {
    decode_hadoop_snappy(block, out);
  } else {
    decode_stream(codec, block, out);
  }
  return view(out);
}

}  // namespace thresher
