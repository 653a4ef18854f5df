#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "input/file_list.h"
#include "input/folder_cursor.h"

namespace thresher {

// Reads small files whole, a group at a time, with three system calls for each. Those of a group
// that are not in the page cache are fetched from the disk together. Not thread-safe.
class SmallFiles {
 public:
  explicit SmallFiles(const FileList& files) : files_(files) {}

  // The bytes of a file after the last one asked for, valid until the next call. Nothing if it is
  // large, has changed its size, or cannot be read: the usual reader then says why. It reads
  // ahead no further than `end`.
  std::optional<std::string_view> contents(size_t index, size_t end);

 private:
  struct Slot {
    uint32_t begin;  // In bytes_.
    uint32_t size;
    bool filled;
  };

  void read_group(size_t first, size_t end);
  bool fill(size_t index, Slot slot, bool wait);
  int open_file(size_t index);

  const FileList& files_;
  FolderCursor cursor_;
  size_t first_ = 0;  // The file of the first slot.
  Buffer<Slot> slots_;
  Bytes bytes_;
  // Each holds until the system refuses it.
  bool keeps_access_times_ = true;
  bool reads_without_waiting_ = true;
};

}  // namespace thresher
