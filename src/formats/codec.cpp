#include "formats/codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>

#include "formats/faults.h"

namespace thresher {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void throw_damaged(std::string_view codec) {
  throw DamagedData("the {} data is damaged", codec);
}

class Gzip final : public Decompressor {
 public:
  Gzip() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  void start_stream() override { inflateReset(&stream_); }
  Step step(std::string_view in, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) throw_damaged("gzip");
    return {stream_.avail_in, stream_.avail_out, status == Z_STREAM_END};
  }

  z_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  Zstd() : stream_(ZSTD_createDStream()) {
    if (stream_ == nullptr) throw std::bad_alloc();
    // Admits what `zstd --long` writes. The memory budget decides whether its window fits.
    ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~Zstd() override { ZSTD_freeDStream(stream_); }

 private:
  void start_stream() override {}
  Step step(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(stream_, &output, &input);
    if (ZSTD_isError(status) != 0) throw_damaged("zstd");
    charge_.resize(ZSTD_sizeof_DStream(stream_));
    return {input.size - input.pos, output.size - output.pos, status == 0};
  }

  ZSTD_DStream* stream_;
  MemoryCharge charge_;
};

class Bzip2 final : public Decompressor {
 public:
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

 private:
  void start_stream() override {
    BZ2_bzDecompressEnd(&stream_);
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Step step(std::string_view in, std::span<char> out) override {
    stream_.next_in = const_cast<char*>(in.data());
    stream_.avail_in = static_cast<unsigned>(in.size());
    stream_.next_out = out.data();
    stream_.avail_out = static_cast<unsigned>(out.size());
    const int status = BZ2_bzDecompress(&stream_);
    if (status != BZ_OK && status != BZ_STREAM_END) throw_damaged("bzip2");
    return {stream_.avail_in, stream_.avail_out, status == BZ_STREAM_END};
  }

  bz_stream stream_{};
  MemoryCharge charge_{4 * kMiB};  // Four bytes for each of the 900,000 in its largest block.
};

class Xz final : public Decompressor {
 public:
  ~Xz() override { lzma_end(&stream_); }

 private:
  void start_stream() override {
    if (lzma_stream_decoder(&stream_, charge_.size(), 0) != LZMA_OK) throw std::bad_alloc();
  }
  Step step(std::string_view in, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<const uint8_t*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<uint8_t*>(out.data());
    stream_.avail_out = out.size();
    lzma_ret status = lzma_code(&stream_, LZMA_RUN);
    while (status == LZMA_MEMLIMIT_ERROR) {
      charge_.resize(lzma_memusage(&stream_));
      lzma_memlimit_set(&stream_, charge_.size());
      status = lzma_code(&stream_, LZMA_RUN);
    }
    if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR) {
      throw_damaged("xz");
    }
    return {stream_.avail_in, stream_.avail_out, status == LZMA_STREAM_END};
  }

  lzma_stream stream_{};
  MemoryCharge charge_;
};

class DecompressedStream final : public ByteStream {
 public:
  DecompressedStream(StreamReader in, Codec codec)
      : in_(std::move(in)), decompressor_(Decompressor::create(codec)) {}

  size_t read_some(std::span<char> into) override {
    while (true) {
      std::string_view bytes = in_.peek_some();
      const size_t offered = bytes.size();
      const size_t count = decompressor_->decode(bytes, into);
      in_.consume(offered - bytes.size());
      if (count > 0 || offered == 0) return count;
    }
  }
  bool silent() override { return in_.window().empty() && in_.silent(); }

 private:
  StreamReader in_;
  std::unique_ptr<Decompressor> decompressor_;
};

}  // namespace

Codec codec_of_contents(std::string_view bytes) {
  if (bytes.starts_with("\x1F\x8B")) return Codec::kGzip;
  // The second is a frame of metadata, with which pzstd begins.
  if (bytes.starts_with("\x28\xB5\x2F\xFD") || bytes.starts_with("P*M\x18")) return Codec::kZstd;
  if (bytes.starts_with("\xFD"
                        "7zXZ\0"sv))
    return Codec::kXz;
  // Text could start with "BZh", so look for the mark of a block or of the end as well.
  if (bytes.starts_with("BZh") && bytes.size() >= 10 &&
      (bytes.substr(4, 6) == "1AY&SY" || bytes.substr(4, 6) == "\x17rE8P\x90")) {
    return Codec::kBzip2;
  }
  return Codec::kNone;
}

Codec codec_of_extension(std::string_view extension) {
  if (extension == ".gz") return Codec::kGzip;
  if (extension == ".zst") return Codec::kZstd;
  if (extension == ".bz2") return Codec::kBzip2;
  return extension == ".xz" ? Codec::kXz : Codec::kNone;
}

std::unique_ptr<Decompressor> Decompressor::create(Codec codec) {
  if (codec == Codec::kGzip) return std::make_unique<Gzip>();
  if (codec == Codec::kZstd) return std::make_unique<Zstd>();
  if (codec == Codec::kBzip2) return std::make_unique<Bzip2>();
  assert(codec == Codec::kXz);
  return std::make_unique<Xz>();
}

size_t Decompressor::decode(std::string_view& in, std::span<char> out) {
  if (between_streams_) {
    // Zeros may pad the space after a stream; none starts with one.
    in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
    if (in.empty()) return 0;
    start_stream();
  }
  // Short steps let the charge for zstd's window come before much of the window is touched.
  out = out.first(std::min(out.size(), kMiB));
  const std::string_view offered = in.substr(0, kMiB);
  const Step done = step(offered, out);
  const size_t count = out.size() - done.unused_output;
  in.remove_prefix(offered.size() - done.unused_input);
  between_streams_ = done.stream_ended;
  if (offered.empty() && count == 0 && !between_streams_) {
    throw DamagedData("the compressed data is cut short");
  }
  return count;
}

StreamReader decompressed(StreamReader in, Codec codec) {
  BufferPool& pool = in.pool();
  return {std::make_unique<DecompressedStream>(std::move(in), codec), pool};
}

}  // namespace thresher
