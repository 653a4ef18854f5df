#include "input/small_files.h"

#include <fcntl.h>
#include <sys/uio.h>

#include <cerrno>

#include "formats/stream_reader.h"

namespace thresher {
namespace {

constexpr size_t kLargestFile = 64 * kKiB;
constexpr size_t kFilesInGroup = 64;
constexpr size_t kBytesInGroup = 256 * kKiB;

}  // namespace

std::optional<std::string_view> SmallFiles::contents(size_t index, size_t end) {
  if (index >= first_ + slots_.size()) read_group(index, end);
  if (slots_.empty() || !slots_[index - first_].filled) return std::nullopt;
  return view(bytes_).substr(slots_[index - first_].begin, slots_[index - first_].size);
}

void SmallFiles::read_group(size_t first, size_t end) {
  first_ = first;
  slots_.clear();
  uint32_t total = 0;
  for (size_t index = first; index < std::min(end, first + kFilesInGroup); ++index) {
    const uint64_t size = files_.stored_size(index).value_or(UINT64_MAX);
    if (size > kLargestFile || total + size > kBytesInGroup) break;
    slots_.push_back({.begin = total, .size = static_cast<uint32_t>(size)});
    total += slots_.back().size + 1;  // A byte to spare shows whether the file has grown.
  }
  bytes_.resize(total + StreamReader::kPadding);
  for (const bool wait : {false, true}) {
    for (size_t slot = 0; slot < slots_.size(); ++slot) {
      if (!slots_[slot].filled) slots_[slot].filled = fill(first + slot, slots_[slot], wait);
    }
  }
}

bool SmallFiles::fill(size_t index, Slot slot, bool wait) {
  const File file(open_file(index), {});
  if (file.descriptor() < 0) return false;
  const iovec room{bytes_.data() + slot.begin, slot.size + 1};
  const int flags = !wait && reads_without_waiting_ ? RWF_NOWAIT : 0;
  const ssize_t count = preadv2(file.descriptor(), &room, 1, 0, flags);
  if (count == slot.size) return true;
  if (count < 0 && errno != EAGAIN) reads_without_waiting_ = false;
  if (!wait) posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_WILLNEED);
  return false;
}

// Noting the time of access is a write to the disk for each file, which only its owner may forgo.
int SmallFiles::open_file(size_t index) {
  const auto [folder, name] = cursor_.find(files_.path(index));
  if (keeps_access_times_) {
    const int descriptor = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOATIME);
    if (descriptor >= 0 || errno != EPERM) return descriptor;
    keeps_access_times_ = false;
  }
  return openat(folder, name, O_RDONLY | O_CLOEXEC);
}

}  // namespace thresher
