#include "base/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <mutex>
#include <set>

#include "base/error.h"
#include "base/file_system.h"

namespace thresher {
namespace {

struct Unfinished {
  std::mutex mutex;
  std::set<std::string> paths;
};

Unfinished& unfinished() {
  static Unfinished instance;
  return instance;
}

// The file behind such a path is the caller's, which may have opened it to append.
bool names_a_descriptor(std::string_view path) {
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

}  // namespace

struct OutputFiles::Entry {
  File file;
  std::string hidden_path;  // Empty if the file is written in place.
  std::string path;
  Durability durability = Durability::kCached;
  bool is_unnamed = false;  // It gets its hidden path only when it is complete.
};

OutputFiles::OutputFiles() = default;

OutputFiles::~OutputFiles() {
  const std::scoped_lock lock(unfinished().mutex);
  for (const auto& entry : entries_) {
    if (unfinished().paths.erase(entry->hidden_path) != 0) unlink(entry->hidden_path.c_str());
  }
}

File& OutputFiles::add(const std::string& path, Durability durability) {
  const auto keep = [&](Entry entry) -> File& {
    return entries_.emplace_back(std::make_unique<Entry>(std::move(entry)))->file;
  };
  if (path == "-" || path == "/dev/stdout") return keep({File::standard_output()});

  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path))) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0) throw_system_error("write", path);
    return keep({File(descriptor, path)});
  }
  if (exists && access(path.c_str(), W_OK) != 0) throw_system_error("write", path);

  // A link keeps pointing at the file, and the file keeps its permissions.
  const std::string target = exists ? std::filesystem::canonical(path).string() : path;
  for (const auto& entry : entries_) {
    if (!entry->path.empty() &&
        std::filesystem::weakly_canonical(std::filesystem::absolute(entry->path)) ==
            std::filesystem::weakly_canonical(std::filesystem::absolute(target))) {
      throw Error("{}: two outputs have this name; give each its own", path);
    }
  }
  const std::string hidden_path = temporary_name(folder_of(target));
  const std::scoped_lock lock(unfinished().mutex);
  const int unnamed = file_system().create_unnamed(folder_of(target));
  File& file = keep({File(unnamed >= 0 ? unnamed : file_system().create(hidden_path), path),
                     hidden_path, target, durability, unnamed >= 0});
  unfinished().paths.insert(hidden_path);
  if (exists) fchmod(file.descriptor(), old.st_mode & 0777);
  return file;
}

void OutputFiles::commit() {
  for (const auto& entry : entries_) {
    if (entry->is_unnamed) {
      const std::scoped_lock lock(unfinished().mutex);
      file_system().link(entry->file.descriptor(), entry->hidden_path);
    }
    if (entry->durability == Durability::kSynced) entry->file.sync();
    entry->file.close();
  }
  const std::scoped_lock lock(unfinished().mutex);
  for (const auto& entry : entries_) {
    if (entry->hidden_path.empty()) continue;
    file_system().rename(entry->hidden_path, entry->path);
    unfinished().paths.erase(entry->hidden_path);
    if (entry->durability == Durability::kSynced) file_system().sync_folder(folder_of(entry->path));
  }
  entries_.clear();
}

void OutputFiles::abandon_all() {
  unfinished().mutex.lock();
  for (const std::string& path : unfinished().paths) unlink(path.c_str());
}

}  // namespace thresher
