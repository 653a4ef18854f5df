#include "input/folder_cursor.h"

#include <fcntl.h>

namespace thresher {

FolderCursor::Place FolderCursor::find(std::string_view path) {
  const std::string_view folder = path.substr(0, path.rfind('/') + 1);
  if (!folder_ || folder_->name() != folder) {
    name_ = folder;
    const char* const location = folder.empty() ? "." : name_.c_str();
    folder_.emplace(open(location, O_PATH | O_DIRECTORY | O_CLOEXEC), name_);
  }
  name_ = path.substr(folder.size());
  return {folder_->descriptor(), name_.c_str()};
}

}  // namespace thresher
