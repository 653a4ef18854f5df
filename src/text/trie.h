// A double-array trie of words and their costs. The built-in dictionary and a user's are both one.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"

namespace thresher {

// Minus the logarithm of a probability, in fixed point, so that sums are exact on every machine.
using Cost = uint16_t;
inline constexpr double kCostScale = 1024;
inline constexpr Cost kNoWord = UINT16_MAX;

// A character's number in one trie, from 1 for the commonest; 0 if no word has it.
using Code = uint16_t;

struct TrieNode {
  static constexpr uint32_t kRoot = 0;
  static constexpr uint32_t kLeaf = 1;

  uint32_t base = kLeaf;  // The child for a code is at base + code. Only leaves share a base.
  Code code = 0;          // That leads here, which tells a child from another node's.
  Cost cost = kNoWord;    // Of the word that ends here.
};

// Refers to arrays that others own. Thread-safe.
struct Trie {
  std::span<const Code> codes;  // By character.
  std::span<const TrieNode> nodes;
  std::span<const uint32_t> values;  // By node; zero where no word ends.

  Code code_of(char32_t character) const { return character < codes.size() ? codes[character] : 0; }

  // A leaf with no word if there is no such child.
  TrieNode child(uint32_t base, Code code) const {
    const TrieNode node = nodes[base + code];
    // Masks, because a branch here is mispredicted half the time.
    const uint64_t wrong = -static_cast<uint64_t>(node.code != code);
    return std::bit_cast<TrieNode>((std::bit_cast<uint64_t>(node) & ~wrong) |
                                   (std::bit_cast<uint64_t>(TrieNode()) & wrong));
  }

  // Zero if it lacks `word`.
  uint32_t value_of(std::u32string_view word) const;
};

struct TrieWord {
  std::u32string_view text;  // Not empty.
  Cost cost;
  uint32_t value;
};

class BuiltTrie {
 public:
  // Reorders `words`. Of equal ones, that with the highest value counts. Throws Error if they have
  // more distinct characters than there are codes.
  explicit BuiltTrie(std::span<TrieWord> words);

  Trie trie() const { return {codes_, nodes_, values_}; }

 private:
  size_t assign_codes(std::span<const TrieWord> words);

  Buffer<Code> codes_;
  Buffer<TrieNode> nodes_;
  Buffer<uint32_t> values_;
};

}  // namespace thresher
