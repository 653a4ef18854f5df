#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "search/query.h"
#include "text/analyser.h"

namespace thresher {

struct Mark {
  ByteRange range;
  uint32_t leaf;  // Which of the query's terms, phrases and prefixes matched.
};

// Finds where a query matches in a text, by analysing it again. Excluded clauses mark nothing, and
// a phrase's words are marked only where the phrase stands.
class Highlighter {
 public:
  enum class Interest : uint8_t { kUnknown, kNone, kWanted };

  // What one query leaves to the next, so that none pays for the size of the vocabulary.
  struct Interests {
    Buffer<Interest> by_term;
    Buffer<TermId> known;  // Those that are not kUnknown.
  };

  // `analyser` is the index's, and must not forget its words while this lives.
  Highlighter(const Query& query, Analyser& analyser, Interests& interests);

  // Appends the marks of one field in order, with `offset` added to their ranges.
  void mark(std::string_view field, uint32_t offset, std::vector<Mark>& marks);

 private:
  struct Occurrence {
    TermId term;
    uint32_t position;
    ByteRange source;
  };

  void note(TermId term, Interest interest);
  void add_leaves(const Query& query);
  bool is_wanted(TermId term);
  void mark_leaf(uint32_t leaf, std::vector<Mark>& marks);
  // The indices in found_ of a term's occurrences.
  std::pair<size_t, size_t> occurrences_of(TermId term) const;

  Analyser& analyser_;
  Interests& interests_;
  std::vector<const Query*> leaves_;
  std::vector<const Query*> prefixes_;
  Buffer<Occurrence> found_;    // By term, then by position.
  Buffer<uint32_t> positions_;  // Theirs.
  Buffer<Token> room_;
};

// The ranges of marks that are in order, with those that touch or overlap joined.
std::vector<ByteRange> joined_ranges(std::span<const Mark> marks);

}  // namespace thresher
