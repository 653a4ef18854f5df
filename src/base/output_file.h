#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace thresher {

// A set of files that appear whole or not at all. Each is written under a hidden name beside its
// path, and commit() renames them into place; without it they are removed.
class OutputFiles {
 public:
  enum class Durability : uint8_t {
    kCached,  // Survives the process: enough for a result that can be computed again.
    kSynced,  // Survives a power cut.
  };

  OutputFiles();
  ~OutputFiles();
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;

  // "-" is standard output. It, a pipe or a device is written as the bytes come.
  File& add(const std::string& path, Durability durability = Durability::kCached);
  void commit();

  // Removes the unfinished files of every set, and blocks all further work on them. For the thread
  // that ends the process on a signal.
  static void abandon_all();

 private:
  struct Entry;
  std::vector<std::unique_ptr<Entry>> entries_;
};

}  // namespace thresher
