#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/file.h"
#include "index/manifest.h"

namespace thresher {

// The right to change an index's folder. It holds a lock that dies with the process, and removes
// what no manifest needs: on arrival what a killed writer left, and on leaving its own.
class IndexFolder {
 public:
  // With `create`, a folder that is missing is made, and goes again if it is left empty. Throws
  // Error if another writer has it, or if it holds other files and no index.
  IndexFolder(std::string path, bool create);
  ~IndexFolder();
  IndexFolder(const IndexFolder&) = delete;
  IndexFolder& operator=(const IndexFolder&) = delete;

  const std::string& path() const { return path_; }

  // Has `write` fill a new segment's file, and makes that durable.
  SegmentEntry add_segment(const std::function<SegmentFile(Sink&)>& write);
  // Replaces the manifest, at one stroke and durably.
  void commit(const Manifest& manifest);

 private:
  void remove_leftovers();

  std::string path_;
  bool created_;
  File lock_;
  uint64_t next_number_ = 1;
};

}  // namespace thresher
