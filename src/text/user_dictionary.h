#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "text/byte_range.h"
#include "text/dictionary.h"
#include "text/trie.h"

namespace thresher {

// A user's Chinese words, folded like the text. A line is a word, then perhaps its frequency, then
// perhaps its tag. A later line wins over an earlier one, and over the built-in dictionary.
// Thread-safe.
class UserDictionary {
 public:
  // Throws Error, which names the line, if one cannot be what its writer meant.
  explicit UserDictionary(std::string_view text);

  // Compiles `text` once for all who ask in turn. Null if it is empty.
  static std::shared_ptr<const UserDictionary> shared(std::string_view text);

  // A word of frequency zero has the cost kRemoved.
  Trie trie() const { return trie_.trie(); }
  static constexpr Cost kRemoved = kNoWord - 1;

  // Overwrites what the user has said of `word`.
  void amend(std::u32string_view word, WordFacts& facts) const;

 private:
  struct Entry {
    ByteRange tag;  // In text_.
    uint32_t frequency;
  };

  BuiltTrie compile(std::string_view text);

  Bytes text_;
  Buffer<Entry> entries_;  // A word's value in the trie is its place here, from 1.
  BuiltTrie trie_;
};

// The text for AnalysisOptions::dictionary. Throws Error if the file is no such dictionary.
std::string load_dictionary(const std::string& path);

}  // namespace thresher
