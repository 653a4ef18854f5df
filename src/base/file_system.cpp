#include "base/file_system.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "base/error.h"
#include "base/file.h"

namespace thresher {
namespace {

std::atomic<FileSystem*> replaced = nullptr;

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

int FileSystem::create(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) throw_system_error("create a file in it", folder_of(path));
  return descriptor;
}

int FileSystem::create_unnamed(const std::string& folder) {
  const int descriptor = open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor < 0 || access(path_of(descriptor).c_str(), F_OK) == 0) return descriptor;
  close(descriptor);  // Without /proc it could not be linked.
  return -1;
}

void FileSystem::link(int descriptor, const std::string& path) {
  if (linkat(AT_FDCWD, path_of(descriptor).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) !=
      0) {
    throw_system_error("create a file in it", folder_of(path));
  }
}

void FileSystem::write(int descriptor, const std::string& path, std::string_view bytes,
                       uint64_t offset) {
  for (size_t done = 0; done < bytes.size();) {
    const std::string_view rest = bytes.substr(done);
    const ssize_t count = offset == kAppend ? ::write(descriptor, rest.data(), rest.size())
                                            : pwrite(descriptor, rest.data(), rest.size(),
                                                     static_cast<off_t>(offset + done));
    if (count >= 0) {
      done += static_cast<size_t>(count);
    } else if (errno != EINTR) {
      throw_system_error("write", path);
    }
  }
}

void FileSystem::sync(int descriptor, const std::string& path) {
  if (fsync(descriptor) != 0) throw_system_error("sync", path);
}

void FileSystem::sync_folder(const std::string& path) {
  FileSystem::sync(File::open(path).descriptor(), path);
}

void FileSystem::create_folder(const std::string& path) {
  if (mkdir(path.c_str(), 0777) != 0) throw_system_error("create the folder", path);
}

void FileSystem::rename(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw_system_error("write", to);
}

void FileSystem::remove(const std::string& path) {
  if (std::remove(path.c_str()) != 0 && errno != ENOENT) throw_system_error("remove", path);
}

FileSystem& file_system() {
  static FileSystem real;
  FileSystem* const replacement = replaced;
  return replacement != nullptr ? *replacement : real;
}

void replace_file_system(FileSystem* replacement) { replaced = replacement; }

}  // namespace thresher
