#include "search/query.h"

#include "index/dictionary.h"
#include "index/placed_tokens.h"

namespace thresher {

std::string leaf_text(const Query& leaf) {
  if (leaf.kind == Query::Kind::kTerm) return leaf.terms[0];
  if (leaf.kind == Query::Kind::kPrefix) return leaf.terms[0] + '*';
  std::string text = "\"";
  bool joins = true;
  for (const std::string& term : leaf.terms) {
    const bool unspaced = term == kClauseBreak || starts_with_han(term);
    if (text.size() > 1 && !(joins && unspaced)) text += ' ';
    text += term == kClauseBreak ? "，" : term;
    joins = unspaced;
  }
  text += '"';
  return leaf.slack == 0 ? text : fmt::format("{}~{}", text, leaf.slack);
}

}  // namespace thresher
