// The frame around every stored file:
//
//   magic (8 bytes) | version (u64) | contents | length of the contents (u64) | checksum (u64)
//
// The checksum is XXH3-64 of all that precedes it.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/sink.h"

namespace thresher {

struct FileKind {
  std::string_view magic;        // Eight bytes.
  uint64_t version;              // The one that this build writes, and the newest that it reads.
  std::string_view description;  // For messages: "TF-IDF model".
};

class FrameWriter final : public Sink {
 public:
  static constexpr uint64_t kHeaderSize = 16;

  FrameWriter(Sink& out, const FileKind& kind);
  ~FrameWriter() override;
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;

  void write(std::string_view bytes) override;
  // The length of the contents so far.
  uint64_t size() const { return size_; }
  // Ends the frame and returns its checksum.
  uint64_t finish();

 private:
  struct Hash;
  Sink& out_;
  std::unique_ptr<Hash> hash_;
  uint64_t size_ = 0;
};

struct Frame {
  uint64_t version;
  std::string_view contents;
  uint64_t checksum;
};

enum class Verify : uint8_t { kLength, kChecksum };

// Opens the frame that fills `file`. Not ours and too new throw Error; damaged throws DamagedData.
// Each names `path`. With Verify::kLength only the two ends of the file are read.
Frame open_frame(std::string_view file, const FileKind& kind, std::string_view path, Verify verify);

}  // namespace thresher
