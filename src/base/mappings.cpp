#include "base/mappings.h"

#include <sys/mman.h>

#include <algorithm>

namespace thresher {
namespace {

constexpr size_t kPage = 4 * kKiB;
constexpr size_t kHugePage = 2 * kMiB;
constexpr size_t kMostIdle = 48 * kMiB;

bool is_huge(size_t size) { return size > kHugePage / 2; }

}  // namespace

size_t mapping_size(size_t bytes) {
  const size_t unit = is_huge(bytes) ? kHugePage : kPage;
  return (bytes + unit - 1) / unit * unit;
}

char* grow_mapping(std::span<char> old, size_t size) {
  auto* const grown = static_cast<char*>(
      old.empty() ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                  : mremap(old.data(), old.size(), size, MREMAP_MAYMOVE));
  if (grown == MAP_FAILED) return nullptr;
  if (is_huge(size)) {
    madvise(grown, size, MADV_HUGEPAGE);
  } else {
    madvise(grown + old.size(), size - old.size(),
            MADV_POPULATE_WRITE);  // One call for all faults.
  }
  return grown;
}

void unmap(std::span<char> mapping) { munmap(mapping.data(), mapping.size()); }

void IdleMappings::give(std::span<char> mapping) {
  if (mapping.size() > kMostIdle) {
    unmap(mapping);
    return;
  }
  shrink_to(kMostIdle - mapping.size());
  const std::scoped_lock lock(mutex_);
  mappings_.push_back(mapping);
  size_ += mapping.size();
}

char* IdleMappings::take(size_t size) {
  const std::scoped_lock lock(mutex_);
  const auto waste = [size](std::span<char> mapping) {
    const bool fits = mapping.size() >= size && is_huge(mapping.size()) == is_huge(size);
    return fits ? mapping.size() - size : SIZE_MAX;
  };
  const auto best = std::ranges::min_element(mappings_, {}, waste);
  if (best == mappings_.end() || waste(*best) == SIZE_MAX) return nullptr;
  char* const taken = best->data();
  *best = best->subspan(size);
  size_ -= size;
  if (best->size() < kLeastMapping) {
    if (!best->empty()) unmap(*best);
    size_ -= best->size();
    mappings_.erase(best);
  }
  return taken;
}

void IdleMappings::shrink_to(size_t size) {
  const std::scoped_lock lock(mutex_);
  auto kept = mappings_.begin();
  for (; size_ > size; size_ -= kept++->size()) unmap(*kept);
  mappings_.erase(mappings_.begin(), kept);
}

}  // namespace thresher
