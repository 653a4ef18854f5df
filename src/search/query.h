#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace thresher {

// What a clause does in its group. A group matches a document if all its required clauses do, or
// else, having none, if any optional one does; and no excluded one. Its score is the sum of theirs.
enum class ClauseRole : uint8_t { kOptional, kRequired, kExcluded };

// An analysed query. The default one matches nothing.
struct Query {
  enum class Kind : uint8_t { kGroup, kTerm, kPhrase, kPrefix };

  Kind kind = Kind::kGroup;
  ClauseRole role = ClauseRole::kOptional;
  bool is_stop_word = false;
  // How many places a phrase's words may stand from where they would in a row.
  uint32_t slack = 0;
  // One term; a phrase's, in order; or a prefix, and then stems of words that start with it.
  std::vector<std::string> terms;
  std::vector<Query> clauses;

  bool empty() const { return kind == Kind::kGroup && clauses.empty(); }
};

// A query that is not a group, in the query syntax: `"king of the hill"~2`.
std::string leaf_text(const Query& leaf);

}  // namespace thresher
