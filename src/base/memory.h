// The memory budget. Everything that grows with the input is charged to one process-wide account,
// through Buffer or MemoryCharge. All of it is thread-safe.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>

namespace thresher {

inline constexpr size_t kKiB = size_t{1} << 10;
inline constexpr size_t kMiB = size_t{1} << 20;
inline constexpr size_t kGiB = size_t{1} << 30;

// Limits the account while it lives; with no ceiling alive there is no limit. The allowances of
// concurrent ceilings add up.
class MemoryCeiling {
 public:
  // `relieve` runs on the thread whose charge does not fit. It frees what it can and says whether
  // it freed anything; it must not charge memory itself.
  MemoryCeiling(size_t allowance, std::function<bool()> relieve);
  ~MemoryCeiling();
  MemoryCeiling(const MemoryCeiling&) = delete;
  MemoryCeiling& operator=(const MemoryCeiling&) = delete;

 private:
  friend class MemoryCharge;
  size_t allowance_;
  std::function<bool()> relieve_;
};

// A claim on the account. Use it directly for memory that a library allocates.
class MemoryCharge {
 public:
  MemoryCharge() = default;
  explicit MemoryCharge(size_t bytes) { resize(bytes); }
  MemoryCharge(MemoryCharge&& other) noexcept : bytes_(std::exchange(other.bytes_, 0)) {}
  MemoryCharge& operator=(MemoryCharge&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MemoryCharge();

  // Throws MemoryExceeded, changing nothing, if the new size does not fit.
  void resize(size_t bytes);
  size_t size() const { return bytes_; }

  // The sum of all claims.
  static size_t total();

 private:
  size_t bytes_ = 0;
};

// Charged, uninitialised storage. Large sizes come straight from the kernel, in huge pages where it
// has them, so they grow without a copy and leave the resident size as soon as they are freed.
class Allocation {
 public:
  Allocation() = default;
  Allocation(Allocation&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), charge_(std::move(other.charge_)) {}
  Allocation& operator=(Allocation&& other) noexcept {
    std::swap(data_, other.data_);
    charge_ = std::move(other.charge_);
    return *this;
  }
  ~Allocation();

  // Grows to at least `bytes`, keeping the contents.
  void grow(size_t bytes);
  void* data() const { return data_; }
  size_t size() const { return charge_.size(); }

 private:
  void* data_ = nullptr;
  MemoryCharge charge_;
};

}  // namespace thresher
