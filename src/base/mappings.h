// Large pieces of memory, straight from the kernel. All of it is thread-safe.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "base/memory.h"

namespace thresher {

// Anything smaller is better taken from the heap.
inline constexpr size_t kLeastMapping = 128 * kKiB;

// The size of the mapping that holds so many bytes: whole pages, or whole huge pages.
size_t mapping_size(size_t bytes);

// Grows `old`, which may be empty, to a mapping_size(), without a copy. nullptr if that is refused.
char* grow_mapping(std::span<char> old, size_t size);

void unmap(std::span<char> mapping);

// Mappings that were freed a short while ago. They stay resident, and so spare their next user the
// faults and the zeroing of fresh pages.
class IdleMappings {
 public:
  // Unmaps the oldest if that makes too many.
  void give(std::span<char> mapping);
  // One of a mapping_size(), or nullptr.
  char* take(size_t size);
  // Unmaps the oldest, until at most `size` bytes are left.
  void shrink_to(size_t size);

  size_t size() const { return size_; }

 private:
  std::mutex mutex_;
  std::vector<std::span<char>> mappings_;  // Oldest first.
  std::atomic<size_t> size_ = 0;
};

}  // namespace thresher
