#include "base/memory.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "base/error.h"
#include "base/mappings.h"
#include "base/resident_size.h"
#include "base/units.h"

namespace thresher {
namespace {

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();
constexpr size_t kLeastToTrim = 4 * kMiB;
#ifdef THRESHER_SANITIZE
constexpr size_t kMappedFrom = kUnlimited;  // The sanitizer checks only what malloc hands out.
#else
constexpr size_t kMappedFrom = kLeastMapping;
#endif

struct Account {
  std::atomic<size_t> used = 0;
  std::atomic<size_t> limit = kUnlimited;
  // Freed, and yet resident. Mappings are kept only under a ceiling, which is to say within a job.
  IdleMappings idle;
  std::atomic<size_t> freed_to_heap = 0;  // Since it was last trimmed.
  std::shared_mutex mutex;
  std::vector<const MemoryCeiling*> ceilings;
};

Account& account() {
  static Account instance;
  return instance;
}

bool try_charge(size_t bytes) {
  size_t used = account().used;
  const size_t limit = account().limit;
  while (used <= limit && bytes <= limit - used) {
    if (account().used.compare_exchange_weak(used, used + bytes)) return true;
  }
  return false;
}

// What is freed and still resident may take only the room that the charges leave.
void return_freed_memory() {
  const size_t limit = account().limit;
  const size_t room = limit - std::min<size_t>(limit, account().used);
  if (account().idle.size() > room) account().idle.shrink_to(room);
  const size_t freed = account().freed_to_heap;
  if (freed < kLeastToTrim || account().idle.size() + freed <= room) return;
  account().freed_to_heap = 0;
  malloc_trim(0);
}

void release(std::span<char> storage) {
  if (storage.empty()) return;
  if (storage.size() < kMappedFrom) {
    std::free(storage.data());
    account().freed_to_heap += storage.size();
  } else if (account().limit != kUnlimited) {
    account().idle.give(storage);
  } else {
    unmap(storage);
  }
}

// nullptr if the system refuses, and then `old` is as it was.
char* enlarge(std::span<char> old, size_t size) {
  char* fresh =
      size < kMappedFrom ? static_cast<char*>(std::malloc(size)) : account().idle.take(size);
  if (fresh == nullptr && size >= kMappedFrom) {
    if (old.size() >= kMappedFrom) return grow_mapping(old, size);
    fresh = grow_mapping({}, size);
  }
  if (fresh == nullptr) return nullptr;
  std::ranges::copy(old, fresh);
  release(old);
  return fresh;
}

}  // namespace

MemoryCeiling::MemoryCeiling(size_t allowance, std::function<bool()> relieve)
    : allowance_(allowance), relieve_(std::move(relieve)) {
  const std::unique_lock lock(account().mutex);
  account().limit = allowance_ + (account().ceilings.empty() ? account().used : account().limit);
  account().ceilings.push_back(this);
}

MemoryCeiling::~MemoryCeiling() {
  const std::unique_lock lock(account().mutex);
  std::erase(account().ceilings, this);
  account().limit = account().ceilings.empty() ? kUnlimited : account().limit - allowance_;
  if (account().ceilings.empty()) account().idle.shrink_to(0);
}

MemoryCharge::~MemoryCharge() {
  if (bytes_ != 0) account().used -= bytes_;
}

void MemoryCharge::resize(size_t bytes) {
  if (bytes <= bytes_) {
    account().used -= bytes_ - bytes;
  } else {
    for (bool relieved = true; !try_charge(bytes - bytes_);) {
      if (!relieved) {
        throw MemoryExceeded("this does not fit in memory; it needs --memory {} or more",
                             format_size(ceiling_for(account().used + bytes - bytes_)));
      }
      const std::shared_lock lock(account().mutex);
      relieved = std::ranges::any_of(
          account().ceilings, [](const MemoryCeiling* ceiling) { return ceiling->relieve_(); });
    }
    return_freed_memory();
  }
  bytes_ = bytes;
}

size_t MemoryCharge::total() { return account().used; }

Allocation::~Allocation() { release({static_cast<char*>(data_), size()}); }

void Allocation::grow(size_t bytes) {
  const std::span old(static_cast<char*>(data_), size());
  if (bytes <= old.size()) return;
  if (bytes >= kMappedFrom) bytes = mapping_size(bytes);
  charge_.resize(bytes);
  char* const grown = enlarge(old, bytes);
  if (grown == nullptr) {
    charge_.resize(old.size());
    throw Error("the system refused {} of memory; lower --memory", format_size(bytes));
  }
  data_ = grown;
}

}  // namespace thresher
