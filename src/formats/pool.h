#pragma once

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "base/buffer.h"

namespace thresher {

// Keeps used things for their memory, because fresh memory costs page faults. Thread-safe.
template <class T>
class Pool {
 public:
  // One that was given back, or else a default one.
  T take() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) return {};
    T thing = std::move(spare_.back());
    spare_.pop_back();
    return thing;
  }
  // Frees `thing` instead if its `memory` is over the limit.
  void give(T thing, size_t memory) {
    if (memory == 0 || memory > limit_) return;
    const std::scoped_lock lock(mutex_);
    spare_.push_back(std::move(thing));
  }
  void set_limit(size_t memory) { limit_ = memory; }
  void clear() {
    const std::scoped_lock lock(mutex_);
    spare_.clear();
  }

 private:
  std::mutex mutex_;
  std::vector<T> spare_;
  std::atomic<size_t> limit_ = 0;
};

using BufferPool = Pool<Bytes>;

// Bytes that go back to their pool, which must outlive them.
class PooledBytes {
 public:
  explicit PooledBytes(BufferPool& pool) : pool_(&pool), bytes_(pool.take()) { bytes_.clear(); }
  PooledBytes(PooledBytes&&) noexcept = default;
  ~PooledBytes() {
    const size_t memory = bytes_.memory();
    pool_->give(std::move(bytes_), memory);
  }

  Bytes& operator*() { return bytes_; }
  const Bytes& operator*() const { return bytes_; }
  Bytes* operator->() { return &bytes_; }
  const Bytes* operator->() const { return &bytes_; }

 private:
  BufferPool* pool_;
  Bytes bytes_;
};

}  // namespace thresher
