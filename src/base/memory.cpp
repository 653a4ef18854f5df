#include "base/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "base/error.h"
#include "base/resident_size.h"
#include "base/units.h"

namespace thresher {
namespace {

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();
constexpr size_t kPage = 4 * kKiB;
constexpr size_t kHugePage = 2 * kMiB;
#ifdef THRESHER_SANITIZE
constexpr size_t kMappedFrom = kUnlimited;  // The sanitizer checks only what malloc hands out.
#else
constexpr size_t kMappedFrom = 128 * kKiB;
#endif

struct Account {
  std::atomic<size_t> used = 0;
  std::atomic<size_t> limit = kUnlimited;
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

size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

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
  }
  bytes_ = bytes;
}

size_t MemoryCharge::total() { return account().used; }

Allocation::~Allocation() {
  if (size() >= kMappedFrom) {
    munmap(data_, size());
  } else {
    std::free(data_);
  }
}

void Allocation::grow(size_t bytes) {
  const size_t old_size = size();
  if (bytes <= old_size) return;
  const bool mapped = bytes >= kMappedFrom;
  if (mapped) bytes = round_up(bytes, bytes > kHugePage / 2 ? kHugePage : kPage);
  charge_.resize(bytes);

  void* grown = nullptr;
  if (!mapped) {
    grown = std::realloc(data_, bytes);
  } else if (old_size >= kMappedFrom) {
    grown = mremap(data_, old_size, bytes, MREMAP_MAYMOVE);
  } else {
    grown = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }
  if (grown == nullptr || grown == MAP_FAILED) {
    charge_.resize(old_size);
    throw Error("the system refused {} of memory; lower --memory", format_size(bytes));
  }
  if (mapped && bytes >= kHugePage) madvise(grown, bytes, MADV_HUGEPAGE);
  if (mapped && old_size < kMappedFrom && data_ != nullptr) {
    std::memcpy(grown, data_, old_size);
    std::free(data_);
  }
  data_ = grown;
}

}  // namespace thresher
