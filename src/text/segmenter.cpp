#include "text/segmenter.h"

#include <algorithm>
#include <bit>

#include "text/user_dictionary.h"

namespace thresher {
namespace {

// A path is its cost, eight bits of cuts, and eight of length, inverted so that ties go to the
// longer word.
constexpr int kCostShift = 16;
constexpr int kCutsShift = 8;
constexpr int64_t kLengthMask = Segmenter::kLongestEntry;
constexpr int64_t kNoPath = INT64_MAX / 2;  // From inside a run of letters.
constexpr size_t kWholeRun = 0;             // Stands for the length of a run of letters.

// That of a word seen once. Three of them cost less than kNoWord, so up to that length a word that
// does not exist loses without a test.
constexpr Cost kUnlistedCost = 18'341;
constexpr size_t kQuickLength = 3;
static_assert(kQuickLength * kUnlistedCost < kNoWord);

int64_t path_of(Cost cost, Cuts cuts, size_t length, int64_t rest) {
  const int64_t word = (int64_t{cost} << kCostShift) | (int64_t{cuts} << kCutsShift);
  return (rest >> kCostShift << kCostShift) + word + (kLengthMask - static_cast<int64_t>(length));
}

int64_t path_of(TrieNode word, size_t length, int64_t rest) {
  return path_of(word.cost(), word.cuts(), length, rest);
}

Cuts first_cuts(int64_t path) { return static_cast<Cuts>(path >> kCutsShift); }

uint32_t first_length(int64_t path) { return static_cast<uint32_t>(~path & kLengthMask); }

bool is_han(Character character) { return character.kind == CharacterKind::kHan; }

size_t end_of_run(std::span<const Character> phrase, size_t from) {
  while (from < phrase.size() && !is_han(phrase[from])) ++from;
  return from;
}

}  // namespace

Segmenter::Segmenter(std::string_view user_words)
    : words_(chinese_data().words),
      user_(UserDictionary::shared(user_words)),
      user_words_(user_ ? user_->trie() : Trie()) {}

int64_t Segmenter::least_cost(std::span<const Character> phrase) {
  find_paths(phrase);
  return paths_[0] >> kCostShift;
}

// The trie is far larger than the cache. So each level is fetched for the whole phrase, in a loop
// short enough that the misses overlap, before any of it is needed.
void Segmenter::look_up_pairs(std::span<const Character> phrase) {
  codes_.resize(phrase.size() + 2);
  pairs_.resize(phrase.size());
  const Trie words = words_;
  Code* const codes = codes_.data();
  TrieNode* const pairs = pairs_.data();
  Code second = codes[phrase.size()] = codes[phrase.size() + 1] = 0;
  for (size_t from = phrase.size(); from-- > 0;) {
    const Code first = codes[from] = words.code_of(phrase[from].folded);
    words.prefetch_child(words.nodes[TrieNode::kRoot + first], std::exchange(second, first));
  }
  for (size_t from = phrase.size(); from-- > 0;) {
    pairs[from] = words.child(words.nodes[TrieNode::kRoot + codes[from]], codes[from + 1]);
    words.prefetch_child(pairs[from], codes[from + 2]);
  }
}

// Works from the end, so that the rest of each path is known. Nearly all words are short, and for
// those the loop does not branch.
void Segmenter::find_paths(std::span<const Character> phrase) {
  look_up_pairs(phrase);
  paths_.resize(phrase.size() + 1);
  const Trie words = words_;
  Path* const paths = paths_.data();
  const Code* const codes = codes_.data();
  const TrieNode* const pairs = pairs_.data();
  paths[phrase.size()] = 0;
  const bool has_user = user_ != nullptr;
  user_word_end_ = SIZE_MAX;
  Path after_one = 0;
  Path after_two = kNoPath;
  Path after_three = kNoPath;
  for (size_t from = phrase.size(); from-- > 0;) {
    const Character character = phrase[from];
    const TrieNode one = words.nodes[TrieNode::kRoot + codes[from]];
    const TrieNode two = pairs[from];
    const TrieNode three = words.child(two, codes[from + 2]);
    Path best = std::min(path_of(two, 2, after_two), path_of(three, 3, after_three));
    best = std::min(best, path_of(std::min(one.cost(), kUnlistedCost), 0, 1, after_one));
    if (three.base() != TrieNode::kLeaf || !is_han(character) ||
        (has_user && (from + kQuickLength >= user_word_end_ ||
                      user_words_.code_of(character.folded) != 0))) [[unlikely]] {
      best = best_path(phrase, from);
    }
    paths[from] = best;
    after_three = std::exchange(after_two, std::exchange(after_one, best));
  }
}

// The rule in full: words of any length from both dictionaries, and runs of letters.
Segmenter::Path Segmenter::best_path(std::span<const Character> phrase, size_t from) {
  Path best = 0;
  if (is_han(phrase[from])) {
    best = path_of(kUnlistedCost, 0, 1, paths_[from + 1]);
  } else if (from == 0 || is_han(phrase[from - 1])) {
    best = path_of(kUnlistedCost, 0, kWholeRun, paths_[end_of_run(phrase, from)]);
  } else {
    return kNoPath;
  }
  TrieNode built_in(TrieNode::kRoot);
  TrieNode user(user_ ? TrieNode::kRoot : TrieNode::kLeaf);
  for (size_t end = from + 1; end <= phrase.size(); ++end) {
    built_in = words_.child(built_in, codes_[end - 1]);
    if (user_) user = user_words_.child(user, user_words_.code_of(phrase[end - 1].folded));
    if (user.cost() < UserDictionary::kRemoved) {
      best = std::min(best, path_of(user, end - from, paths_[end]));
      user_word_end_ = std::min(user_word_end_, end);
    } else if (user.cost() == kNoWord && built_in.cost() != kNoWord &&
               (built_in.cuts() == 0 || end < user_word_end_)) {  // Cuts might break a user's word.
      best = std::min(best, path_of(built_in, end - from, paths_[end]));
    }
    if (built_in.base() == TrieNode::kLeaf && user.base() == TrieNode::kLeaf) break;
  }
  return best;
}

void Segmenter::cut(std::span<const Character> phrase, Buffer<uint32_t>& ends) {
  find_paths(phrase);
  const auto size = static_cast<uint32_t>(phrase.size());
  const Path* const paths = paths_.data();
  uint32_t* out = ends.extend(size);
  for (uint32_t place = 0; place < size;) {
    const uint32_t length = first_length(paths[place]);
    // One test for both, since single characters are too common to predict.
    if (((length ^ 1) | (first_length(paths[place + 1]) ^ 1)) == 0) [[unlikely]] {
      const uint32_t begin = place;
      while (first_length(paths[place]) == 1) ++place;
      out = cut_singles(phrase, begin, place, out);
    } else {
      for (unsigned cuts = first_cuts(paths[place]); cuts != 0; cuts &= cuts - 1) {
        *out++ = place + 1 + static_cast<uint32_t>(std::countr_zero(cuts));
      }
      place =
          length == kWholeRun ? static_cast<uint32_t>(end_of_run(phrase, place)) : place + length;
      *out++ = place;
    }
  }
  ends.truncate(out);
}

// What a user has listed, if only to remove it, is no unknown word.
uint32_t* Segmenter::cut_singles(std::span<const Character> phrase, uint32_t begin, uint32_t end,
                                 uint32_t* ends) {
  uint32_t* const first = ends;
  ends = unknown_words_.cut({codes_.data() + begin, end - begin}, begin, ends);
  if (!user_) return ends;
  std::u32string word;
  for (uint32_t *next = first, from = begin; next != ends; from = *next++) {
    word.clear();
    for (uint32_t place = from; place < *next; ++place) word += phrase[place].folded;
    if (word.size() == 1 || user_words_.value_of(word) == 0) continue;
    ends = first;
    while (begin < end) *ends++ = ++begin;
    break;
  }
  return ends;
}

}  // namespace thresher
