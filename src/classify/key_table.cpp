#include "classify/key_table.h"

#include <array>
#include <random>
#include <utility>

#include "base/error.h"

namespace thresher {
namespace {

constexpr size_t kFewestSlots = 256;
// Enough probes in flight to hide a trip to memory.
constexpr size_t kGroup = 64;

// Differs between processes, so that no text can be written to crowd the table.
uint64_t process_multiplier() {
  static const uint64_t multiplier = [] {
    std::random_device random;
    return (uint64_t{random()} << 32) | random() | 1;
  }();
  return multiplier;
}

}  // namespace

// Calls `visit` with each key's index, and the slot that holds it or else is free for it.
template <class Visit>
[[gnu::always_inline]] inline void KeyTable::probe(std::span<const uint64_t> keys,
                                                   Visit visit) const {
  const uint64_t multiplier = process_multiplier();
  const Slot* const slots = slots_.data();
  const size_t capacity = slots_.size();
  std::array<size_t, kGroup> homes;  // NOLINT(*-member-init): written before it is read.
  for (size_t first = 0; first < keys.size(); first += kGroup) {
    const size_t count = std::min(kGroup, keys.size() - first);
    for (size_t index = 0; index < count; ++index) {
      homes[index] = (__uint128_t{keys[first + index] * multiplier} * capacity) >> 64;
      __builtin_prefetch(slots + homes[index]);
    }
    for (size_t index = 0; index < count; ++index) {
      const uint64_t key = keys[first + index];
      size_t place = homes[index];
      // One branch for both ends of a search, since which it will be is hard to foresee.
      while (std::min<uint64_t>(slots[place].key ^ key, slots[place].key + 0) != 0) {
        if (++place == capacity) place = 0;
      }
      visit(first + index, place);
    }
  }
}

KeyTable::KeyTable(std::span<const uint64_t> keys) : size_(keys.size()) {
  slots_.assign(std::max(kFewestSlots, 3 * keys.size()), {0, kAbsent});
  probe(keys, [&](size_t index, size_t place) {
    slots_[place] = {keys[index], static_cast<uint32_t>(index)};
  });
}

void KeyTable::reset(size_t expected) {
  slots_.assign(std::max(kFewestSlots, 2 * expected), {0, kAbsent});
  size_ = 0;
}

void KeyTable::reserve(size_t keys) {
  if (2 * keys < slots_.size()) return;
  if (keys > kAbsent / 2) throw Error("there are over two billion distinct features");
  const Buffer<Slot> old = std::move(slots_);
  slots_.assign(std::max(kFewestSlots, 4 * keys), {0, kAbsent});
  for (const Slot& slot : old) {
    const uint64_t key = slot.key;
    if (key != 0) probe({&key, 1}, [&](size_t /*index*/, size_t place) { slots_[place] = slot; });
  }
}

void KeyTable::intern(std::span<const uint64_t> keys, uint32_t* numbers) {
  reserve(size_ + keys.size());
  Slot* const slots = slots_.data();
  auto next = static_cast<uint32_t>(size_);
  probe(keys, [&](size_t index, size_t place) {
    const uint32_t found = slots[place].number;
    numbers[index] = std::min(found, next);
    slots[place] = {keys[index], numbers[index]};
    next += static_cast<uint32_t>(found == kAbsent);
  });
  size_ = next;
}

void KeyTable::find(std::span<const uint64_t> keys, uint32_t* numbers) const {
  probe(keys, [&](size_t index, size_t place) { numbers[index] = slots_[place].number; });
}

}  // namespace thresher
