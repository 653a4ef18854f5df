#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "search/near_matches.h"
#include "search/query.h"
#include "text/analyser.h"

namespace thresher {

struct Mark {
  ByteRange range;
  uint32_t leaf;  // Which of the query's terms, phrases and prefixes matched.
};

// Finds where a query matches in a text, by analysing it again. Excluded clauses mark nothing, and
// a phrase's words are marked only where the phrase stands. Reuse one for many queries, so that
// none pays for the size of the vocabulary.
class Highlighter {
 public:
  // `analyser` is the index's.
  explicit Highlighter(Analyser& analyser) : analyser_(analyser) {}

  // `query` has to last, and the analyser to keep its words, until the last mark() for it.
  void look_for(const Query& query);
  // Appends the marks of one field in order, with `offset` added to their ranges.
  void mark(std::string_view field, uint32_t offset, std::vector<Mark>& marks);

 private:
  enum class Interest : uint8_t { kNone, kWanted, kUnknown };

  struct Leaf {
    const Query* query;
    size_t first_term;                   // In terms_.
    std::optional<NearMatches> matches;  // For a phrase.
  };
  struct Occurrence {
    TermId term;
    uint32_t position;
    ByteRange source;
  };

  void note(TermId term, Interest interest);
  void add_leaves(const Query& query);
  bool has_prefix(TermId term);
  void find_occurrences(std::string_view field, uint32_t offset);
  void mark_leaf(uint32_t leaf, std::vector<Mark>& marks);
  // The indices in found_ of a term's occurrences.
  std::pair<size_t, size_t> occurrences_of(TermId term) const;

  Analyser& analyser_;
  Buffer<Interest> interests_;  // By term.
  Buffer<TermId> known_;        // Those that are not kUnknown.
  std::vector<Leaf> leaves_;
  Buffer<TermId> terms_;  // Of the leaves.
  std::vector<const Query*> prefixes_;
  Buffer<Occurrence> found_;    // By term, then by position.
  Buffer<uint32_t> positions_;  // Theirs.
  Buffer<bool> marked_;
  Buffer<Token> room_;
};

// The ranges of marks that are in order, with those that touch or overlap joined.
std::vector<ByteRange> joined_ranges(std::span<const Mark> marks);

}  // namespace thresher
