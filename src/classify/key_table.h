#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"

namespace thresher {

// Numbers distinct 64-bit keys, none of them zero, from zero in order of first appearance. Its
// const methods are thread-safe.
class KeyTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  // Of a table that is made from its keys, at most.
  static constexpr size_t kBytesPerKey = 36;

  KeyTable() { reset(0); }
  // `keys` are distinct, so each gets its index.
  explicit KeyTable(std::span<const uint64_t> keys);

  size_t size() const { return size_; }
  // Forgets the keys, and makes room for `expected` of them.
  void reset(size_t expected);

  // Each writes a number for each key.
  void intern(std::span<const uint64_t> keys, uint32_t* numbers);
  void find(std::span<const uint64_t> keys, uint32_t* numbers) const;

 private:
  struct [[gnu::packed]] Slot {
    uint64_t key;  // Zero in a free slot.
    uint32_t number;
  };

  void fill(std::span<const uint64_t> keys, size_t capacity);
  void reserve(size_t keys);
  template <class Visit>
  void probe(std::span<const uint64_t> keys, Visit visit) const;

  Buffer<Slot> slots_;  // Probed linearly. intern() keeps it half full at most.
  size_t size_ = 0;
};

}  // namespace thresher
