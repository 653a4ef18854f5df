#include "base/framed_file.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "base/encoding.h"

namespace thresher {
namespace {

constexpr size_t kWord = sizeof(uint64_t);

}  // namespace

struct FrameWriter::Hash {
  XXH3_state_t state;
};

FrameWriter::FrameWriter(Sink& out, const FileKind& kind)
    : out_(out), hash_(std::make_unique<Hash>()) {
  XXH3_64bits_reset(&hash_->state);
  Bytes header;
  header.append(kind.magic);
  put_fixed(header, kind.version);
  write(view(header));
  size_ = 0;
}

FrameWriter::~FrameWriter() = default;

void FrameWriter::write(std::string_view bytes) {
  XXH3_64bits_update(&hash_->state, bytes.data(), bytes.size());
  out_.write(bytes);
  size_ += bytes.size();
}

uint64_t FrameWriter::finish() {
  Bytes footer;
  put_fixed(footer, size_);
  XXH3_64bits_update(&hash_->state, footer.data(), footer.size());
  const uint64_t checksum = XXH3_64bits_digest(&hash_->state);
  put_fixed(footer, checksum);
  out_.write(view(footer));
  return checksum;
}

Frame open_frame(std::string_view file, const FileKind& kind, std::string_view path,
                 Verify verify) {
  if (file.empty() || !kind.magic.starts_with(file.substr(0, kWord))) {
    throw Error("{}: not a thresher {}", path, kind.description);
  }
  const auto damaged = [&](std::string_view sign) {
    return DamagedData("{}: the {} is damaged ({}); restore or rebuild it", path, kind.description,
                       sign);
  };
  if (file.size() < 4 * kWord) throw damaged("cut short");
  const char* const footer = file.data() + file.size() - (2 * kWord);
  const Frame frame{.version = load<uint64_t>(file.data() + kWord),
                    .contents = file.substr(2 * kWord, file.size() - (4 * kWord)),
                    .checksum = load<uint64_t>(footer + kWord)};
  if (load<uint64_t>(footer) != frame.contents.size()) throw damaged("wrong length");
  // Only the checksum tells a newer version from a damaged one.
  if ((verify == Verify::kChecksum || frame.version != kind.version) &&
      XXH3_64bits(file.data(), file.size() - kWord) != frame.checksum) {
    throw damaged("wrong checksum");
  }
  if (frame.version > kind.version) {
    throw Error("{}: this {} has format {}, newer than the {} that this thresher reads; upgrade it",
                path, kind.description, frame.version, kind.version);
  }
  return frame;
}

}  // namespace thresher
