#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "text/characters.h"
#include "text/chinese_data.h"
#include "text/unknown_words.h"

namespace thresher {

class UserDictionary;

// Cuts Chinese into the likeliest sequence of dictionary words, and then looks for unknown words
// among the characters left single. A compound competes as one word, and is then cut. A run of
// other letters and digits is never cut, though it may be part of a word, as in "t恤". Not
// thread-safe.
class Segmenter {
 public:
  static constexpr size_t kLongestEntry = 255;  // In characters.

  // `user_words` is AnalysisOptions::dictionary.
  explicit Segmenter(std::string_view user_words);

  // Appends to `ends` the number of characters up to the end of each word.
  void cut(std::span<const Character> phrase, Buffer<uint32_t>& ends);
  // Of the likeliest sequence of dictionary words.
  int64_t least_cost(std::span<const Character> phrase);

  size_t memory() const {
    return codes_.memory() + pairs_.memory() + paths_.memory() + unknown_words_.memory();
  }

 private:
  // The cost of a way to the phrase's end, and the length and cuts of its first word, in one
  // number. The less of two is the cheaper.
  using Path = int64_t;

  void look_up_pairs(std::span<const Character> phrase);
  void find_paths(std::span<const Character> phrase);
  Path best_path(std::span<const Character> phrase, size_t from);
  uint32_t* cut_singles(std::span<const Character> phrase, uint32_t begin, uint32_t end,
                        uint32_t* ends);

  Trie words_;
  std::shared_ptr<const UserDictionary> user_;
  Trie user_words_;
  UnknownWords unknown_words_;
  Buffer<Code> codes_;        // The phrase's, and two zeros.
  Buffer<TrieNode> pairs_;    // Where each character and the next lead.
  size_t user_word_end_ = 0;  // The earliest, among those that find_paths has met.
  Buffer<Path> paths_;        // The best from each character on.
};

}  // namespace thresher
