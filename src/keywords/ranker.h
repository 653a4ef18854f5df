#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "keywords/candidates.h"
#include "keywords/options.h"
#include "keywords/spelling.h"
#include "weights/weighting.h"

namespace thresher {

// Chooses a document's words and phrases. Reuse one to reuse its memory. Not thread-safe.
class Ranker {
 public:
  // What a term's rarity in the corpus counts for, from its inverse document frequency by kIdf.
  static constexpr Idf kIdf = Idf::kBm25;
  static float rarity(double idf);

  explicit Ranker(const KeywordOptions& options)
      : count_(options.count), candidates_(options.max_words) {}

  // Best first, and valid until the next call. `rarities` goes by term, and is zero for one that
  // no keyword may hold. It must also be longer than the list of stop words.
  std::span<const Keyword> rank(std::string_view text, std::span<const Word> words,
                                std::span<const float> rarities);

 private:
  struct Standing {
    uint32_t covered;  // Occurrences within the keywords chosen so far.
    bool chosen;
  };

  void score(std::span<const Word> words, std::span<const float> rarities);
  bool repeats_a_keyword(uint32_t index) const;
  void choose(uint32_t index);
  template <class Visit>
  void for_parts(const Candidate& phrase, Visit visit) const;

  uint32_t count_;
  Candidates candidates_;
  Buffer<uint64_t> queue_;      // A score's bits above the complement of its candidate's index.
  Buffer<Standing> standings_;  // By candidate.
  SpellingVote vote_;
  Bytes spellings_;
  Buffer<size_t> spelling_ends_;
  Buffer<Keyword> keywords_;
};

}  // namespace thresher
