#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"

namespace thresher {

// Keeps the folder of the latest path open, so that for the files after it the kernel looks up one
// name instead of a whole path. Not thread-safe.
class FolderCursor {
 public:
  // The first two arguments of openat() or fstatat(), which fail if the folder could not be opened.
  struct Place {
    int folder;
    const char* name;
  };

  // Valid until the next call.
  Place find(std::string_view path);

 private:
  std::optional<File> folder_;  // Named by its path, which is empty or ends in a slash.
  std::string name_;
};

}  // namespace thresher
