#include "classify/key_table.h"

#include <array>
#include <bit>
#include <utility>

#include "base/error.h"
#include "base/hash_seed.h"

namespace thresher {
namespace {

constexpr size_t kFewestSlots = 256;
// Enough probes in flight to hide a trip to memory.
constexpr size_t kGroup = 64;

// Differs between processes, so that no text can be written to crowd the table.
uint64_t process_multiplier() {
  static const uint64_t multiplier = process_seed() | 1;
  return multiplier;
}

size_t home_of(uint64_t key, uint64_t multiplier, size_t capacity) {
  return (__uint128_t{key * multiplier} * capacity) >> 64;
}

// One test for a match and for a free slot, since which it will be is hard to foresee.
bool ends_search(uint64_t held, uint64_t key) { return std::min(held ^ key, held) == 0; }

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
      homes[index] = home_of(keys[first + index], multiplier, capacity);
      __builtin_prefetch(slots + homes[index]);
    }
    for (size_t index = 0; index < count; ++index) {
      const uint64_t key = keys[first + index];
      size_t place = homes[index];
      while (!ends_search(slots[place].key, key)) {
        if (++place == capacity) place = 0;
      }
      visit(first + index, place);
    }
  }
}

KeyTable::KeyTable(std::span<const uint64_t> keys) {
  // A large table gives up some speed to be three quarters full.
  constexpr size_t kLarge = size_t{1} << 19;
  fill(keys, std::max(std::min(keys.size(), kLarge) * kBytesPerKey / sizeof(Slot),
                      keys.size() + (keys.size() / 3)));
}

void KeyTable::fill(std::span<const uint64_t> keys, size_t capacity) {
  size_ = keys.size();
  slots_.assign(std::max(kFewestSlots, capacity), {0, kAbsent});
  probe(keys, [&](size_t index, size_t place) {
    slots_[place] = {keys[index], static_cast<uint32_t>(index)};
  });
}

void KeyTable::reset(size_t expected) { fill({}, 2 * expected); }

void KeyTable::reserve(size_t keys) {
  if (2 * keys < slots_.size()) return;
  if (keys > kAbsent / 2) throw Error("there are over two billion distinct features");
  Buffer<uint64_t> old(size_ + 1);  // The last takes the free slots.
  for (const Slot& slot : slots_) old[std::min<size_t>(slot.number, size_)] = slot.key;
  fill({old.data(), size_}, 4 * keys);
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

// Looks at each key's first slot without a branch, then at the next for the few that need it, and
// so on.
void KeyTable::find(std::span<const uint64_t> keys, uint32_t* numbers) const {
  const uint64_t multiplier = process_multiplier();
  const Slot* const slots = slots_.data();
  const size_t capacity = slots_.size();
  std::array<size_t, kGroup> places;  // NOLINT(*-member-init): written before it is read.
  for (size_t first = 0; first < keys.size(); first += kGroup) {
    const size_t count = std::min(kGroup, keys.size() - first);
    const auto must_go_on = [&](size_t index) {
      const Slot slot = slots[places[index]];
      numbers[first + index] = slot.number;
      return static_cast<uint64_t>(!ends_search(slot.key, keys[first + index])) << index;
    };
    for (size_t index = 0; index < count; ++index) {
      places[index] = home_of(keys[first + index], multiplier, capacity);
      __builtin_prefetch(slots + places[index]);
    }
    uint64_t open = 0;
    for (size_t index = 0; index < count; ++index) open |= must_go_on(index);
    while (open != 0) {
      for (uint64_t left = std::exchange(open, 0); left != 0; left &= left - 1) {
        const size_t index = std::countr_zero(left);
        if (++places[index] == capacity) places[index] = 0;
        open |= must_go_on(index);
      }
    }
  }
}

}  // namespace thresher
