#include "index/mapped_file.h"

#include <sys/mman.h>

#include "base/error.h"
#include "base/file.h"

namespace thresher {

MappedFile::MappedFile(const std::string& path) {
  const File file = File::open(path);
  const uint64_t size = file.size();
  if (size == 0) return;
  const void* const data = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (data == MAP_FAILED) throw_system_error("map", path);
  bytes_ = {static_cast<const char*>(data), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void MappedFile::release_pages() const {
  if (!bytes_.empty()) madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

}  // namespace thresher
