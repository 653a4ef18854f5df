#include "base/file_lock.h"

#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/error.h"

namespace thresher {

std::optional<File> lock_path(const std::string& path, IfLocked if_locked) {
  while (true) {
    File file = File::open(path);
    if (flock(file.descriptor(), LOCK_EX | (if_locked == IfLocked::kWait ? 0 : LOCK_NB)) != 0) {
      if (errno == EWOULDBLOCK) return std::nullopt;
      throw_system_error("lock", path);
    }
    struct stat locked{};
    struct stat named{};
    if (fstat(file.descriptor(), &locked) != 0 || stat(path.c_str(), &named) != 0) {
      throw_system_error("lock", path);
    }
    // The writer before this one may have put another in its place.
    if (locked.st_ino == named.st_ino) return file;
  }
}

}  // namespace thresher
