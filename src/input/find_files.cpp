// Folders are listed first, by the kinds that their entries state. Asking for each file's size
// takes several times as long, so that comes second, on several threads.
#include "input/find_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <future>

#include "base/error.h"
#include "base/machine.h"
#include "base/string_sorter.h"
#include "input/folder_cursor.h"

namespace thresher {
namespace {

constexpr uint64_t kUnmeasured = UINT64_MAX;
constexpr size_t kFilesAtOnce = 512;

// Drops "." and doubled slashes, and ".." where no symbolic link makes that another file.
std::string normalised(const std::string& path) {
  std::string normal = std::filesystem::path(path).lexically_normal();
  std::error_code ignored;
  const bool same =
      path.find("..") == std::string::npos || std::filesystem::equivalent(path, normal, ignored);
  return same && normal != "-" ? normal : path;
}

// Windows hides its folder settings, its thumbnails and Office's lock files by an attribute, which
// copying loses.
bool is_hidden(std::string_view name) {
  return name.starts_with('.') || name.starts_with("~$") || name == "desktop.ini" ||
         name == "Desktop.ini" || name == "Thumbs.db";
}

class Walker {
 public:
  Walker(std::span<const std::string> outputs, ReadLog& log) : log_(log) {
    struct stat status{};
    const auto add_output = [&] {
      if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))
        outputs_.emplace_back(status.st_dev, status.st_ino);
    };
    if (fstat(STDOUT_FILENO, &status) == 0) add_output();
    for (const std::string& output : outputs) {
      if (stat(output.c_str(), &status) == 0) add_output();
    }
  }

  void add(const std::string& typed) {
    struct stat status{};
    if ((typed == "-" ? fstat(STDIN_FILENO, &status) : stat(typed.c_str(), &status)) != 0) {
      throw_system_error("open", typed);
    }
    std::string path = normalised(typed);
    refuse_output(path, status);
    if (S_ISDIR(status.st_mode) && typed != "-") {
      if (!path.ends_with('/')) path += '/';
      if (path == "./") path.clear();
      folder_length_ = static_cast<uint32_t>(path.size());
      walk(path);
    } else {
      const bool is_pipe = !S_ISREG(status.st_mode) || typed == "-";
      found_.paths.push_back(path);
      found_.entries.push_back({static_cast<uint64_t>(status.st_size), 0, false, is_pipe});
    }
  }

  FoundFiles finish(size_t threads) && {
    std::atomic<size_t> next = 0;
    const auto measure_some = [&] {
      FolderCursor cursor;
      for (size_t first = 0; (first = next.fetch_add(kFilesAtOnce)) < found_.entries.size();) {
        const size_t end = std::min(first + kFilesAtOnce, found_.entries.size());
        for (size_t index = first; index < end; ++index) try_to_measure(index, cursor);
      }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(threads, found_.entries.size() / kFilesAtOnce)) {
      helpers.push_back(std::async(std::launch::async, measure_some));
    }
    measure_some();
    for (std::future<void>& helper : helpers) helper.get();
    // Faults are reported from here, so that the first in order is the one that the user sees.
    for (size_t index = 0; index < found_.entries.size(); ++index) {
      uint64_t& size = found_.entries[index].size;
      if (size == kUnmeasured) size = checked_size(std::string(found_.paths[index]));
    }
    return std::move(found_);
  }

 private:
  bool is_output(const struct stat& status) const {
    return std::ranges::count(outputs_, std::pair(status.st_dev, status.st_ino)) > 0;
  }

  void refuse_output(std::string_view path, const struct stat& status) const {
    if (is_output(status)) {
      throw Error("{}: this is both an input and an output; write the output elsewhere", path);
    }
  }

  uint64_t checked_size(const std::string& path) const {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) throw_system_error("open", path);
    refuse_output(path, status);
    return static_cast<uint64_t>(status.st_size);
  }

  void try_to_measure(size_t index, FolderCursor& cursor) {
    uint64_t& size = found_.entries[index].size;
    if (size != kUnmeasured) return;
    const auto [folder, name] = cursor.find(found_.paths[index]);
    struct stat status{};
    if (fstatat(folder, name, &status, 0) == 0 && !is_output(status)) {
      size = static_cast<uint64_t>(status.st_size);
    }
  }

  // DT_DIR, DT_REG or another. Links to folders are not followed: they repeat files, and may form a
  // loop.
  static unsigned kind_of(int descriptor, const std::string& folder, const dirent& entry) {
    unsigned kind = entry.d_type;
    struct stat status{};
    if (kind == DT_UNKNOWN) {
      if (fstatat(descriptor, entry.d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        throw_system_error("open", folder + entry.d_name);
      }
      kind = IFTODT(status.st_mode);
    }
    const bool leads_to_file = kind == DT_LNK &&
                               fstatat(descriptor, entry.d_name, &status, 0) == 0 &&
                               S_ISREG(status.st_mode);
    return leads_to_file ? unsigned{DT_REG} : kind;
  }

  // The names of subfolders end in a slash, so that they sort as the paths inside them do.
  StringList list(const std::string& folder) {
    const char* const location = folder.empty() ? "." : folder.c_str();
    const auto close = [](DIR* open) { closedir(open); };
    const std::unique_ptr<DIR, decltype(close)> entries(opendir(location));
    if (!entries) throw_system_error("open", location);
    StringList names;
    while (true) {
      errno = 0;
      const dirent* const entry = readdir(entries.get());  // NOLINT(concurrency-mt-unsafe)
      if (entry == nullptr && errno != 0) throw_system_error("read", location);
      if (entry == nullptr) return names;
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      if (const std::optional<PassedOver> reason = reason_to_pass_over(name)) {
        log_.pass_over(*reason, folder + entry->d_name);
      } else if (const unsigned kind = kind_of(dirfd(entries.get()), folder, *entry);
                 kind == DT_REG) {
        names.push_back(name);
      } else if (kind == DT_DIR) {
        if (!outputs_.empty()) checked_size(folder + entry->d_name);
        names.push_back(std::string(name) + '/');
      } else {
        log_.pass_over(PassedOver::kSpecial, folder + entry->d_name);
      }
    }
  }

  // `folder` is empty or ends in a slash.
  void walk(const std::string& folder) {
    const StringList listing = list(folder);
    Buffer<std::string_view> names;
    for (size_t index = 0; index < listing.size(); ++index) names.push_back(listing[index]);
    Buffer<uint32_t> order;
    order.append(sorter_.sort(names));
    std::string path = folder;
    for (const uint32_t index : order) {
      path.resize(folder.size());
      path += names[index];
      if (path.ends_with('/')) {
        walk(path);
      } else {
        const bool is_dash = path == "-";
        found_.paths.push_back(is_dash ? "./-" : std::string_view(path));
        found_.entries.push_back({kUnmeasured, is_dash ? 2 : folder_length_, true});
      }
    }
  }

  ReadLog& log_;
  FoundFiles found_;
  StringSorter sorter_;
  std::vector<std::pair<dev_t, ino_t>> outputs_;
  uint32_t folder_length_ = 0;
};

}  // namespace

std::optional<PassedOver> reason_to_pass_over(std::string_view name) {
  if (is_hidden(name)) return PassedOver::kHidden;
  // `hadoop fs -put` gives a file that ending until it is whole.
  const bool is_hadoops =
      name == "_SUCCESS" || name == "_temporary" || name.ends_with("._COPYING_");
  return is_hadoops ? std::optional(PassedOver::kHadoop) : std::nullopt;
}

FoundFiles find_files(std::span<const std::string> paths, std::span<const std::string> outputs,
                      ReadLog& log, size_t threads) {
  Walker walker(outputs, log);
  for (const std::string& path : paths) walker.add(path);
  return std::move(walker).finish(threads == 0 ? available_cores() : threads);
}

}  // namespace thresher
