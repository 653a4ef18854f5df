#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "server/served_part.h"

namespace thresher {

// What changes when a file is replaced or written to. All zero for one that cannot be found.
struct FileStamp {
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t size = 0;
  int64_t changed = 0;  // In nanoseconds. Unlike the time of modification, it cannot be set back.

  static FileStamp of(const std::string& path);

  bool is_same_file(const FileStamp& other) const {
    return device == other.device && inode == other.inode;
  }
  bool operator==(const FileStamp&) const = default;
};

// A loader that calls `load` at first, and whenever the file has changed since that last succeeded.
EditionLoader file_loader(std::string path, EditionLoader load);

}  // namespace thresher
