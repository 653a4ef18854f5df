#include "index/spool.h"

namespace thresher {
namespace {

constexpr size_t kMostHeld = 900 * kKiB;

}  // namespace

void Spool::write(std::string_view bytes) {
  held_.append(bytes);
  if (held_.size() < kMostHeld) return;
  if (!file_) file_.emplace(File::scratch(folder_));
  file_->write(view(held_));
  written_ += held_.size();
  held_.clear();
}

void Spool::drain(Sink& out) {
  Bytes piece;
  for (uint64_t offset = 0; offset < written_; offset += piece.size()) {
    piece.resize(std::min<uint64_t>(written_ - offset, 256 * kKiB));
    file_->read_at(offset, piece);
    out.write(view(piece));
  }
  out.write(view(held_));
  held_ = {};
}

}  // namespace thresher
