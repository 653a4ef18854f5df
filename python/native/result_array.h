#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <tuple>

#include "base/memory.h"
#include "base/sink.h"

namespace thresher::python {

// As Buffer, but for what a call returns. That is the caller's, so it is not charged to the job's
// memory. Move-only.
template <class T>
class ResultArray {
 public:
  T* data() const { return data_.get(); }
  size_t size() const { return size_; }
  T& operator[](size_t index) const { return data()[index]; }

  void reserve(size_t size) {
    if (size <= capacity_) return;
    size = std::max({size, 2 * capacity_, size_t{64}});
    // A large block moves by its pages, and those that are never touched cost nothing.
    void* const grown = std::realloc(data(), size * sizeof(T));
    if (grown == nullptr) throw std::bad_alloc();
    std::ignore = data_.release();
    data_.reset(static_cast<T*>(grown));
    capacity_ = size;
    if (size * sizeof(T) < kHugeFrom) return;
    const size_t into_page = reinterpret_cast<uintptr_t>(grown) % kPage;
    madvise(static_cast<char*>(grown) - into_page, (size * sizeof(T)) + into_page, MADV_HUGEPAGE);
  }
  // Adds `count` uninitialised elements and returns the first.
  T* extend(size_t count) {
    reserve(size_ + count);
    size_ += count;
    return data() + size_ - count;
  }
  void push_back(T value) { *extend(1) = value; }
  void append(std::span<const T> values) {
    if (!values.empty()) std::memcpy(extend(values.size()), values.data(), values.size_bytes());
  }

 private:
  static constexpr size_t kPage = 4 * kKiB;
  static constexpr size_t kHugeFrom = 4 * kMiB;

  struct Free {
    void operator()(T* data) const { std::free(data); }
  };

  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// Each write holds whole values.
template <class T>
struct ResultSink final : Sink {
  void write(std::string_view bytes) override {
    bytes.copy(reinterpret_cast<char*>(values.extend(bytes.size() / sizeof(T))), bytes.size());
  }

  ResultArray<T> values;
};

}  // namespace thresher::python
