#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "pairs/pair_table.h"

namespace thresher {

// The items of a table by falling count. Neighbouring places form buckets, whose partners travel
// under one key: a common item has a bucket of its own, and rare ones share. Thread-safe.
class ItemPlaces {
 public:
  static constexpr uint32_t kNowhere = UINT32_MAX;

  // `table` outlives it.
  explicit ItemPlaces(const PairTable& table);

  uint32_t item_at(uint32_t place) const { return items_[place]; }
  // Writes the place of each name, or kNowhere.
  void find(std::span<const std::string_view> names, uint32_t* places) const;

  uint32_t bucket_of(uint32_t place) const;
  // Its first place. One past the last bucket, the number of items.
  uint32_t bucket_start(uint32_t bucket) const { return bucket_starts_[bucket]; }

 private:
  struct Slot {
    uint32_t tag;    // More bits of the hash.
    uint32_t place;  // In a key from key_of(), the slot where the search starts.
  };

  Slot key_of(std::string_view name) const;
  uint32_t next_slot(uint32_t slot) const { return slot + 1 == slots_.size() ? 0 : slot + 1; }
  uint32_t next_match(Slot key) const;
  std::string_view name_at(uint32_t slot) const;
  void form_buckets(const BasketTotals& totals);

  const ItemTable& table_;
  Buffer<uint32_t> items_;
  Buffer<Slot> slots_;  // Places by the hash of their names: probed linearly, and half empty.
  uint64_t seed_;
  Buffer<uint32_t> bucket_starts_;
};

}  // namespace thresher
