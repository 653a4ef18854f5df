#include "text/trie.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "base/error.h"

namespace thresher {
namespace {

// A node of the plain tree. Children are neighbours, and come after their parent.
struct Branch {
  uint32_t first_word;  // Of those that pass through it.
  uint32_t end_word;
  uint32_t depth;
  uint32_t first_child = 0;
  uint32_t children = 0;
  uint32_t base = TrieNode::kLeaf;
  Code code = 0;
};

Buffer<Branch> grow_tree(std::span<const TrieWord> sorted, std::span<const Code> codes) {
  Buffer<Branch> tree;
  tree.push_back({0, static_cast<uint32_t>(sorted.size()), 0});
  for (size_t index = 0; index < tree.size(); ++index) {
    const Branch parent = tree[index];
    const auto first_child = static_cast<uint32_t>(tree.size());
    for (uint32_t word = parent.first_word; word < parent.end_word; ++word) {
      if (sorted[word].text.size() == parent.depth) continue;
      const Code code = codes[sorted[word].text[parent.depth]];
      if (tree.size() == first_child || tree.back().code != code) {
        tree.push_back({.first_word = word, .depth = parent.depth + 1, .code = code});
      }
      tree.back().end_word = word + 1;
    }
    tree[index].first_child = first_child;
    tree[index].children = static_cast<uint32_t>(tree.size()) - first_child;
  }
  return tree;
}

class BitSet {
 public:
  void insert(size_t place) {
    if (place / 64 >= words_.size()) words_.resize((place / 64) + 1, 0);
    words_[place / 64] |= uint64_t{1} << (place % 64);
  }
  // The 64 bits from `place` on.
  uint64_t from(size_t place) const {
    const __uint128_t pair = (__uint128_t{word((place / 64) + 1)} << 64) | word(place / 64);
    return static_cast<uint64_t>(pair >> (place % 64));
  }

 private:
  uint64_t word(size_t index) const { return index < words_.size() ? words_[index] : 0; }

  Buffer<uint64_t> words_;
};

// Gives each parent a base at which its children find free cells, and returns the highest. Large
// families go first, and smaller ones fill the gaps. The search tries 64 bases at a time, and goes
// back only a little for a family as large as the last, which keeps the time near linear.
uint32_t assign_bases(std::span<Branch> tree) {
  constexpr uint32_t kStepBack = 4096;
  Buffer<Branch*> parents;
  for (Branch& branch : tree) {
    if (branch.children != 0) parents.push_back(&branch);
  }
  std::ranges::sort(parents, {}, [&](const Branch* branch) {
    return std::tuple(branch != tree.data(), ~branch->children, branch);
  });
  BitSet cells;
  BitSet bases;
  bases.insert(TrieNode::kLeaf);
  uint32_t base = TrieNode::kRoot;
  uint32_t highest = TrieNode::kLeaf;
  uint32_t last_size = 0;
  for (Branch* parent : parents) {
    const auto family = tree.subspan(parent->first_child, parent->children);
    base = parent->children == last_size ? base - std::min(base, kStepBack) : 0;
    last_size = parent->children;
    for (;; base += 64) {
      uint64_t taken = bases.from(base);
      for (size_t index = 0; index < family.size() && taken != UINT64_MAX; ++index) {
        taken |= cells.from(base + family[index].code);
      }
      if (taken == UINT64_MAX) continue;
      base += static_cast<uint32_t>(std::countr_one(taken));
      break;
    }
    parent->base = base;
    highest = std::max(highest, base);
    bases.insert(base);
    for (const Branch& child : family) cells.insert(base + child.code);
  }
  return highest;
}

}  // namespace

uint32_t Trie::value_of(std::u32string_view word) const {
  uint32_t base = TrieNode::kRoot;
  uint32_t value = 0;
  for (const char32_t character : word) {
    const Code code = code_of(character);
    if (code == 0 || nodes[base + code].code() != code) return 0;
    value = values[base + code];
    base = nodes[base + code].base();
  }
  return value;
}

BuiltTrie::BuiltTrie(std::span<TrieWord> words) {
  const size_t alphabet = assign_codes(words);
  std::ranges::sort(words, {},
                    [](const TrieWord& word) { return std::pair(word.text, ~word.value); });
  Buffer<Branch> tree = grow_tree(words, codes_);
  const uint32_t highest = assign_bases(tree);
  if (highest >= TrieNode::kMostBases) throw Error("too many words for one dictionary");
  nodes_.assign(highest + alphabet + 1, TrieNode());
  values_.assign(nodes_.size(), 0);
  for (const Branch& parent : tree) {
    for (const Branch& child : std::span(tree).subspan(parent.first_child, parent.children)) {
      const TrieWord& word = words[child.first_word];
      const bool ends = word.text.size() == child.depth;
      nodes_[parent.base + child.code] =
          ends ? TrieNode(child.base, child.code, word.cost, word.cuts)
               : TrieNode(child.base, child.code);
      values_[parent.base + child.code] = ends ? word.value : 0;
    }
  }
}

// Low codes for common characters keep a node's usual children in few cache lines.
size_t BuiltTrie::assign_codes(std::span<const TrieWord> words) {
  Buffer<uint32_t> uses;
  Buffer<char32_t> alphabet;
  for (const TrieWord& word : words) {
    for (const char32_t character : word.text) {
      if (character >= uses.size()) uses.resize(character + 1, 0);
      if (uses[character]++ == 0) alphabet.push_back(character);
    }
  }
  if (alphabet.size() > UINT16_MAX) throw Error("over the limit of 65,535 distinct characters");
  std::ranges::sort(alphabet, {},
                    [&](char32_t character) { return std::pair(~uses[character], character); });
  codes_.assign(uses.size(), 0);
  for (size_t rank = 0; rank < alphabet.size(); ++rank) {
    codes_[alphabet[rank]] = static_cast<Code>(rank + 1);
  }
  return alphabet.size();
}

}  // namespace thresher
