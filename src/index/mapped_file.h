#pragma once

#include <string>
#include <string_view>

namespace thresher {

// A file that never changes, mapped for reading. Thread-safe.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return bytes_; }
  // Takes its pages out of the resident size. They return when they are next read.
  void release_pages() const;

 private:
  std::string_view bytes_;
};

}  // namespace thresher
