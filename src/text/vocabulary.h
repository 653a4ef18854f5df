#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "base/string_list.h"
#include "text/byte_range.h"

namespace thresher {

// A string's number in one Vocabulary, counted from zero in order of first appearance.
enum class TermId : uint32_t {};

constexpr uint32_t number(TermId term) { return static_cast<uint32_t>(term); }

// Numbers distinct strings of any bytes. Not thread-safe.
class Vocabulary {
 public:
  // Ids stay below this, which leaves their top bits to callers.
  static constexpr uint32_t kMostTerms = 1U << 30;

  Vocabulary();

  // The fast way: writes the id of each of `words`, which lie in `bytes`. Reads up to 16 bytes from
  // the start of each.
  void intern(const char* bytes, std::span<const ByteRange> words, TermId* ids);
  // `word` must not point into this vocabulary.
  TermId intern(std::string_view word);

  // Valid until the next new word.
  std::string_view operator[](TermId term) const { return words_[number(term)]; }
  size_t size() const { return words_.size(); }
  size_t longest() const { return longest_; }
  size_t memory() const { return slots_.memory() + words_.memory(); }

  // Forgets the words and keeps the memory.
  void clear();

 private:
  // A word of up to eleven bytes is its own key, so most lookups touch one cache line and nothing
  // else. The key of a longer one is its hash.
  struct Slot {
    uint64_t low;
    uint32_t high;  // Zero in a free slot.
    uint32_t id;
  };

  Slot key_for(const char* word, size_t size) const;
  Slot key_for(std::string_view word) const;
  TermId find_or_add(Slot key, std::string_view word);
  void make_room(size_t new_words);

  Buffer<Slot> slots_;  // Probed linearly, and at most half full.
  unsigned shift_ = 0;  // From a hash to its slot.
  uint64_t seed_;
  StringList words_;
  size_t longest_ = 0;
};

}  // namespace thresher
