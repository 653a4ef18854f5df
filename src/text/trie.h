// A double-array trie of words and their costs. The built-in dictionary and a user's are both one.
#pragma once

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

// Where a compound is cut into words: bit n is set if one ends after n + 1 characters.
using Cuts = uint8_t;

// One machine word, so that a lookup can choose between nodes without a branch.
class TrieNode {
 public:
  static constexpr uint32_t kRoot = 0;
  static constexpr uint32_t kLeaf = 1;
  static constexpr uint32_t kMostBases = 1U << 24;

  constexpr explicit TrieNode(uint32_t base = kLeaf, Code code = 0, Cost cost = kNoWord,
                              Cuts cuts = 0)
      : bits_((uint64_t{base} << 40) | (uint64_t{cost} << 24) | (uint64_t{cuts} << 16) | code) {}

  // The child for a code is at base + code. Only leaves share a base.
  uint32_t base() const { return static_cast<uint32_t>(bits_ >> 40); }
  // That leads here, which tells a child from another node's.
  Code code() const { return static_cast<Code>(bits_); }
  // Of the word that ends here.
  Cost cost() const { return static_cast<Cost>(bits_ >> 24); }
  Cuts cuts() const { return static_cast<Cuts>(bits_ >> 16); }

  // This if `wanted` leads here, and else a leaf with no word.
  TrieNode if_code(Code wanted) const {
    TrieNode node;
    node.bits_ ^= (node.bits_ ^ bits_) & -static_cast<uint64_t>(code() == wanted);
    return node;
  }

 private:
  uint64_t bits_;
};

// Refers to arrays that others own. Thread-safe.
struct Trie {
  std::span<const Code> codes;  // By character.
  std::span<const TrieNode> nodes;
  std::span<const uint32_t> values;  // By node; zero where no word ends.

  Code code_of(char32_t character) const { return character < codes.size() ? codes[character] : 0; }

  // A leaf with no word if there is no such child.
  TrieNode child(TrieNode parent, Code code) const {
    return nodes[parent.base() + code].if_code(code);
  }

  void prefetch_child(TrieNode parent, Code code) const {
    __builtin_prefetch(nodes.data() + parent.base() + code);
  }

  // Zero if it lacks `word`.
  uint32_t value_of(std::u32string_view word) const;
};

struct TrieWord {
  std::u32string_view text;  // Not empty.
  uint32_t value;
  Cost cost;
  Cuts cuts = 0;
};

class BuiltTrie {
 public:
  // Reorders `words`. Of equal ones, that with the highest value counts. Throws Error if they need
  // more codes or bases than there are.
  explicit BuiltTrie(std::span<TrieWord> words);

  Trie trie() const { return {codes_, nodes_, values_}; }

 private:
  size_t assign_codes(std::span<const TrieWord> words);

  Buffer<Code> codes_;
  Buffer<TrieNode> nodes_;
  Buffer<uint32_t> values_;
};

}  // namespace thresher
