#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace thresher {

// The one seam for changes to files. A test derives from it, to fail each step in turn or to drop
// what was not synced. Every method throws Error naming `path`. Thread-safe.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  // Creates a file that must not exist yet, and returns a descriptor to read and write it.
  virtual int create(const std::string& path);
  // The same for a file in `folder` that has no name, and vanishes with the process unless link()
  // gives it one. Returns -1 if that fails, as it does on file systems without such files.
  virtual int create_unnamed(const std::string& folder);
  virtual void link(int descriptor, const std::string& path);
  // Writes all of `bytes`: at `offset`, or with kAppend at the descriptor's own position.
  virtual void write(int descriptor, const std::string& path, std::string_view bytes,
                     uint64_t offset);
  virtual void sync(int descriptor, const std::string& path);
  virtual void sync_folder(const std::string& path);
  virtual void create_folder(const std::string& path);
  virtual void rename(const std::string& from, const std::string& to);
  // Removes a file or an empty folder. A missing one is no error.
  virtual void remove(const std::string& path);

  static constexpr uint64_t kAppend = UINT64_MAX;
};

FileSystem& file_system();

// Sends all changes through `replacement`; nullptr restores the real one.
void replace_file_system(FileSystem* replacement);

}  // namespace thresher
