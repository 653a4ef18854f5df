#pragma once

#include <memory>
#include <string_view>

#include "formats/codec.h"

struct libdeflate_decompressor;

namespace thresher {

// Decompresses whole blocks, and keeps its state from one to the next. Not thread-safe.
class BlockDecompressor {
 public:
  // The contents of `block`: in `out`, or with Codec::kNone the block itself. Throws DamagedData if
  // it is damaged or expands past kMaxDocumentSize.
  std::string_view decompress(Codec codec, std::string_view block, Bytes& out);

 private:
  struct Free {
    void operator()(libdeflate_decompressor* inflater) const;
  };

  void inflate(Codec codec, std::string_view block, Bytes& out);
  void decode_stream(Codec codec, std::string_view block, Bytes& out);

  std::unique_ptr<libdeflate_decompressor, Free> inflater_;
  std::unique_ptr<Decompressor> stream_;
  Codec stream_codec_ = Codec::kNone;
};

}  // namespace thresher
