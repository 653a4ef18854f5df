#include "text/vocabulary.h"

#include <xxhash.h>

#include <array>
#include <bit>

#include "base/encoding.h"
#include "base/hash_seed.h"

namespace thresher {
namespace {

constexpr size_t kInlineBytes = 11;
constexpr uint32_t kHashedKey = 0xFF000000;
constexpr size_t kFirstSlots = 1024;
// Enough probes in flight to hide a trip to memory.
constexpr size_t kGroup = 64;

struct KeyMask {
  uint64_t low;
  uint32_t high;
  uint32_t size_tag;
};

constexpr auto kKeyMasks = [] {
  std::array<KeyMask, kInlineBytes + 1> masks{};
  for (size_t size = 0; size <= kInlineBytes; ++size) {
    masks[size] = {.low = size < 8 ? (uint64_t{1} << (8 * size)) - 1 : ~uint64_t{0},
                   .high = size > 8 ? (1U << (8 * (size - 8))) - 1 : 0,
                   .size_tag = static_cast<uint32_t>(size + 1) << 24};
  }
  return masks;
}();

}  // namespace

Vocabulary::Vocabulary() : seed_(process_seed()) { make_room(1); }

// The key's `id` holds the slot where its search starts.
[[gnu::always_inline]] inline Vocabulary::Slot Vocabulary::key_for(const char* word,
                                                                   size_t size) const {
  Slot key{};
  if (size <= kInlineBytes) [[likely]] {
    const KeyMask& mask = kKeyMasks[size];
    key.low = load<uint64_t>(word) & mask.low;
    key.high = (load<uint32_t>(word + 8) & mask.high) | mask.size_tag;
  } else {
    key.low = XXH3_64bits_withSeed(word, size, seed_);
    key.high = kHashedKey;
  }
  const uint64_t mixed = (key.low ^ seed_) * 0x9E3779B97F4A7C15;
  key.id =
      static_cast<uint32_t>(((mixed ^ (mixed >> 32) ^ key.high) * 0xD6E8FEB86659FD93) >> shift_);
  return key;
}

Vocabulary::Slot Vocabulary::key_for(std::string_view word) const {
  if (word.size() > kInlineBytes) return key_for(word.data(), word.size());
  std::array<char, 16> padded{};
  word.copy(padded.data(), word.size());
  return key_for(padded.data(), word.size());
}

[[gnu::noinline]] TermId Vocabulary::find_or_add(Slot key, std::string_view word) {
  for (size_t index = key.id;; index = (index + 1) & (slots_.size() - 1)) {
    Slot& slot = slots_[index];
    if (slot.high == 0) {
      words_.push_back(word);
      longest_ = std::max(longest_, word.size());
      slot = {key.low, key.high, static_cast<uint32_t>(words_.size() - 1)};
      return TermId{slot.id};
    }
    if (slot.low == key.low && slot.high == key.high &&
        (key.high != kHashedKey || words_[slot.id] == word)) {
      return TermId{slot.id};
    }
  }
}

void Vocabulary::intern(const char* bytes, std::span<const ByteRange> words, TermId* ids) {
  std::array<Slot, kGroup> keys;  // NOLINT(*-member-init): written before it is read.
  for (size_t first = 0; first < words.size(); first += kGroup) {
    const auto group = words.subspan(first, std::min(kGroup, words.size() - first));
    if (2 * (size() + kGroup) > slots_.size()) make_room(kGroup);
    const Slot* const slots = slots_.data();
    for (size_t index = 0; index < group.size(); ++index) {
      keys[index] = key_for(bytes + group[index].begin, group[index].size());
      __builtin_prefetch(slots + keys[index].id);
    }
    for (size_t index = 0; index < group.size(); ++index) {
      const Slot& key = keys[index];
      const Slot& home = slots[key.id];
      if (((home.low ^ key.low) | (home.high ^ key.high)) == 0 && key.high != kHashedKey)
          [[likely]] {
        ids[first + index] = TermId{home.id};
      } else {
        ids[first + index] = find_or_add(key, group[index].in(bytes));
      }
    }
  }
}

TermId Vocabulary::intern(std::string_view word) {
  make_room(1);
  return find_or_add(key_for(word), word);
}

void Vocabulary::clear() {
  slots_.assign(slots_.size(), {});
  words_.clear();
  longest_ = 0;
}

void Vocabulary::make_room(size_t new_words) {
  if (2 * (size() + new_words) <= slots_.size()) return;
  if (size() + new_words > kMostTerms) throw Error("a batch has over a billion distinct terms");
  const size_t capacity = std::max(kFirstSlots, slots_.size() * (slots_.memory() < kMiB ? 4 : 2));
  slots_.assign(capacity, {});
  shift_ = 64 - std::countr_zero(capacity);
  // In order of id, so that common words, which came early, keep the slots where searches start.
  std::array<Slot, kGroup> keys{};
  for (size_t first = 0; first < size(); first += kGroup) {
    const size_t count = std::min(kGroup, size() - first);
    for (size_t index = 0; index < count; ++index) {
      keys[index] = key_for(words_[first + index]);
      __builtin_prefetch(slots_.data() + keys[index].id);
    }
    for (size_t index = 0; index < count; ++index) {
      size_t place = keys[index].id;
      while (slots_[place].high != 0) place = (place + 1) & (capacity - 1);
      slots_[place] = {keys[index].low, keys[index].high, static_cast<uint32_t>(first + index)};
    }
  }
}

}  // namespace thresher
