#include "server/file_stamp.h"

#include <sys/stat.h>

#include <optional>

namespace thresher {

FileStamp FileStamp::of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  // A pipe can be read only once.
  if (S_ISFIFO(status.st_mode)) return {status.st_dev, status.st_ino};
  return {status.st_dev, status.st_ino, static_cast<uint64_t>(status.st_size),
          (status.st_ctim.tv_sec * 1'000'000'000) + status.st_ctim.tv_nsec};
}

EditionLoader file_loader(std::string path, EditionLoader load) {
  return [path = std::move(path), load = std::move(load),
          loaded = std::optional<FileStamp>()]() mutable -> std::shared_ptr<const Edition> {
    const FileStamp stamp = FileStamp::of(path);  // First, so that a change meanwhile is seen.
    if (stamp == loaded) return nullptr;
    std::shared_ptr<const Edition> edition = load();
    loaded = stamp;
    return edition;
  };
}

}  // namespace thresher
