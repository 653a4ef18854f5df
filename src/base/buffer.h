#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/memory.h"

namespace thresher {

// A vector of plain values that is charged to the memory budget and leaves new elements
// uninitialised. Growth may throw MemoryExceeded, and invalidates pointers. Move-only.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  using value_type = T;

  Buffer() = default;
  explicit Buffer(size_t size) { resize(size); }
  Buffer(size_t size, T value) { assign(size, value); }
  Buffer(Buffer&& other) noexcept
      : storage_(std::move(other.storage_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer moved(std::move(other));
    std::swap(storage_, moved.storage_);
    std::swap(size_, moved.size_);
    return *this;
  }
  ~Buffer() = default;

  T* data() { return static_cast<T*>(storage_.data()); }
  const T* data() const { return static_cast<const T*>(storage_.data()); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + size_; }
  const T* end() const { return data() + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  size_t capacity() const { return storage_.size() / sizeof(T); }
  // The bytes charged for it.
  size_t memory() const { return storage_.size(); }

  T& operator[](size_t index) {
    assert(index < size_);
    return data()[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return data()[index];
  }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  void clear() { size_ = 0; }
  void reserve(size_t size) {
    if (size > capacity()) storage_.grow(size * sizeof(T));
  }
  void resize(size_t size) {
    if (size > capacity()) [[unlikely]] {
      // Large buffers grow without a copy, so they can afford small steps.
      const size_t step = memory() < kMiB ? capacity() + 16 : capacity() / 4;
      reserve(std::max(size, capacity() + step));
    }
    size_ = size;
  }
  // Sets the elements that it adds to `value`.
  void resize(size_t size, T value) {
    const size_t old_size = size_;
    resize(size);
    if (size > old_size) std::fill(data() + old_size, end(), value);
  }
  void assign(size_t size, T value) {
    clear();
    resize(size, value);
  }
  // Adds `count` uninitialised elements and returns the first.
  T* extend(size_t count) {
    resize(size_ + count);
    return end() - count;
  }
  // Drops the elements from `new_end` on: the partner of extend() when only a bound is known.
  void truncate(const T* new_end) { size_ = static_cast<size_t>(new_end - data()); }
  void push_back(T value) { *extend(1) = value; }
  // `values` must not point into this buffer.
  void append(std::span<const T> values) {
    if (!values.empty()) std::memcpy(extend(values.size()), values.data(), values.size_bytes());
  }

 private:
  Allocation storage_;
  size_t size_ = 0;
};

using Bytes = Buffer<char>;

inline std::string_view view(const Bytes& bytes) { return {bytes.data(), bytes.size()}; }

// The bytes of plain values, in this machine's (little-endian) order.
template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace thresher
