#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "keywords/word_reader.h"

namespace thresher {

// A word or a run of words that might be a keyword. Runs with the same terms are one candidate.
struct Candidate {
  uint32_t first;  // Where it first occurs, among its document's words.
  uint32_t count;
  float evidence;  // The sum over its occurrences of how much each looks like a keyword.
  uint32_t length;
};

// Finds one document's candidates. Reuse one to reuse its memory. Not thread-safe.
class Candidates {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;
  // A phrase must first occur within so many words. This bounds the memory for a long document.
  static constexpr uint32_t kOpening = 20'000;

  explicit Candidates(uint32_t max_words) : max_words_(max_words) {}

  // The words' terms are below `terms`. They must stay valid while the results are used.
  void find(std::span<const Word> words, size_t terms);

  // Single words, then phrases; each in order of first occurrence.
  std::span<const Candidate> all() const { return all_; }

  // The index of the candidate that is `length` words from `place`, which must be a single word or
  // lie within a first occurrence.
  uint32_t at(uint32_t place, uint32_t length) const {
    return length == 1 ? singles_[place] : phrases_[(place * max_words_) + length - 1];
  }

  // Calls `visit` with the place of each occurrence, in order.
  template <class Visit>
  void for_occurrences(const Candidate& candidate, Visit visit) const {
    uint32_t left = candidate.count;
    for (uint32_t place = candidate.first; left != 0; place = next_same_[place]) {
      if (!occurs_at(candidate, place)) continue;
      visit(place);
      --left;
    }
  }

 private:
  // A phrase as a shorter one and a word more.
  struct Slot {
    uint64_t key;
    uint32_t candidate;
  };

  void find_single_words(size_t terms);
  void find_phrases();
  void discount_fragments();
  uint32_t& slot_for(uint32_t shorter, uint32_t word);
  bool occurs_at(const Candidate& candidate, uint32_t place) const;

  uint32_t max_words_;
  std::span<const Word> words_;
  Buffer<Candidate> all_;
  Buffer<uint32_t> last_places_;  // By term, and whether a particle. All kNone between documents.
  Buffer<uint32_t> singles_;      // By place.
  Buffer<uint32_t> next_same_;    // By place: where its word comes again.
  Buffer<uint32_t> phrases_;      // By place in the opening, then by length.
  Buffer<Slot> slots_;
  unsigned shift_ = 0;
};

}  // namespace thresher
