//   group       = sequence { "OR" sequence }
//   sequence    = conjunction { conjunction }
//   conjunction = clause { "AND" clause }
//   clause      = { "NOT" } [ "+" | "-" ] ( words | phrase | "(" group ")" )
#include "search/query_parser.h"

#include <algorithm>
#include <tuple>

#include "formats/faults.h"

namespace thresher {
namespace {

constexpr size_t kLongestQuery = 16 * kMiB;

bool is_excluded(const Query& clause) { return clause.role == ClauseRole::kExcluded; }

bool all_have(const Query& group, ClauseRole role) {
  return group.kind == Query::Kind::kGroup &&
         std::ranges::all_of(group.clauses, [role](const Query& one) { return one.role == role; });
}

// A group of optional or of required clauses dissolves into one where it has that role itself.
void add_clause(Query& group, Query clause) {
  if (clause.empty()) return;
  if (!is_excluded(clause) && all_have(clause, clause.role)) {
    std::ranges::move(clause.clauses, std::back_inserter(group.clauses));
  } else {
    group.clauses.push_back(std::move(clause));
  }
}

// The simplest query that means what `group` does. It is optional, or if the group only excludes,
// it is what the group excludes.
Query simplified(Query group) {
  const auto is_loose_stop_word = [](const Query& clause) {
    return clause.is_stop_word && clause.role == ClauseRole::kOptional;
  };
  std::vector<Query>& clauses = group.clauses;
  if (std::ranges::any_of(clauses, [&](const Query& clause) {
        return !is_excluded(clause) && !is_loose_stop_word(clause);
      })) {
    std::erase_if(clauses, is_loose_stop_word);
  }
  const bool excludes = !clauses.empty() && all_have(group, ClauseRole::kExcluded);
  if (excludes) {
    for (Query& clause : clauses) clause.role = ClauseRole::kOptional;
  }
  Query result = std::move(clauses.size() == 1 ? clauses[0] : group);
  result.role = excludes ? ClauseRole::kExcluded : ClauseRole::kOptional;
  return result;
}

// Typing a word twice does not ask for it twice as much.
void drop_repeats(Query& group) {
  std::vector<Query>& clauses = group.clauses;
  for (Query& clause : clauses) drop_repeats(clause);
  if (clauses.size() < 2) return;
  const auto identity = [](const Query* leaf) {
    return std::tie(leaf->role, leaf->kind, leaf->slack, leaf->terms);
  };
  std::vector<Query*> leaves;
  leaves.reserve(clauses.size());
  for (Query& clause : clauses) {
    if (clause.kind != Query::Kind::kGroup) leaves.push_back(&clause);
  }
  std::ranges::sort(leaves, {}, [&](const Query* leaf) { return std::pair(identity(leaf), leaf); });
  for (size_t index = leaves.size(); index-- > 1;) {
    if (identity(leaves[index]) == identity(leaves[index - 1])) *leaves[index] = {};
  }
  std::erase_if(clauses, [](const Query& clause) { return clause.empty(); });
}

class Parser {
 public:
  Parser(std::string_view text, QueryAnalyser& analyser)
      : text_(text), analyser_(analyser), lexer_(text), next_(lexer_.next()) {}

  Query parse() {
    if (next_.kind == Lexeme::kEnd) return {};
    const size_t start = next_.offset;
    Query query = group(0);
    if (next_.kind == Lexeme::kClose) fail(next_.offset, "this ) closes nothing; remove it");
    if (is_excluded(query)) fail(start, "it only leaves documents out; add a word to look for");
    return query;
  }

 private:
  struct Clause {
    Query query;
    bool is_marked = false;  // With + or -, which hold for the whole group, past any OR.
  };

  [[noreturn]] void fail(size_t offset, std::string_view cause) const {
    throw QueryError(text_, offset, cause);
  }

  void advance() { previous_ = std::exchange(next_, lexer_.next()); }

  bool take(Lexeme::Kind kind) {
    if (next_.kind != kind) return false;
    advance();
    return true;
  }

  Query group(int depth) {
    Query all;
    bool has_alternatives = false;
    do {
      const size_t start = next_.offset;
      Query sequence;
      bool only_excludes = true;
      do {
        Clause next = conjunction(depth);
        only_excludes &= is_excluded(next.query);
        add_clause(next.is_marked ? all : sequence, std::move(next.query));
      } while (next_.kind != Lexeme::kEnd && next_.kind != Lexeme::kClose &&
               next_.kind != Lexeme::kOr);
      has_alternatives |= next_.kind == Lexeme::kOr;
      if (has_alternatives && only_excludes) {
        fail(start, "each side of OR needs a word to look for, and this only leaves some out");
      }
      if (has_alternatives && !all_have(sequence, ClauseRole::kOptional)) {
        add_clause(all, simplified(std::move(sequence)));
      } else {
        std::ranges::move(sequence.clauses, std::back_inserter(all.clauses));
      }
    } while (take(Lexeme::kOr));
    return simplified(std::move(all));
  }

  Clause conjunction(int depth) {
    Clause first = clause(depth, false);
    if (next_.kind != Lexeme::kAnd) return first;
    Query all;
    add_clause(all, std::move(first.query));
    while (take(Lexeme::kAnd)) add_clause(all, clause(depth, true).query);
    return {simplified(std::move(all))};
  }

  Clause clause(int depth, bool is_required) {
    bool negated = false;
    for (; take(Lexeme::kNot); is_required = true) negated = !negated;
    const bool is_marked = take(Lexeme::kPlus) || take(Lexeme::kMinus);
    negated ^= is_marked && previous_.kind == Lexeme::kMinus;
    const bool is_words = next_.kind == Lexeme::kWords;
    Query query = operand(depth);
    if (is_required || is_marked || next_.kind == Lexeme::kAnd) {
      // An operator takes "e-mail", or a run of Chinese words, as all of its words.
      if (is_words) {
        for (Query& word : query.clauses) word.role = ClauseRole::kRequired;
      }
      query.role = negated != is_excluded(query) ? ClauseRole::kExcluded : ClauseRole::kRequired;
    }
    return {std::move(query), is_marked};
  }

  Query operand(int depth) {
    const Lexeme lexeme = next_;
    if (take(Lexeme::kPhrase)) return analyser_.phrase(lexeme.text, lexeme.slack);
    if (take(Lexeme::kWords)) {
      Query words;
      analyser_.add_words(lexeme.text, lexeme.is_prefix, words.clauses);
      return std::move(words.clauses.size() == 1 ? words.clauses[0] : words);
    }
    if (!take(Lexeme::kOpen)) fail_for_operand();
    if (depth == kMaxNesting) fail(lexeme.offset, kTooDeep);
    Query inner = next_.kind == Lexeme::kEnd ? Query() : group(depth + 1);
    if (!take(Lexeme::kClose)) fail(lexeme.offset, "this ( is not closed; close it or remove it");
    return inner;
  }

  [[noreturn]] void fail_for_operand() const {
    if (previous_.kind >= Lexeme::kPlus) {
      fail(previous_.offset, fmt::format("{} needs a word after it", previous_.text));
    }
    if (next_.kind != Lexeme::kClose) {
      fail(next_.offset, fmt::format("{} needs a word before it", next_.text));
    }
    fail(next_.offset, previous_.kind == Lexeme::kOpen ? "these brackets are empty; remove them"
                                                       : "this ) closes nothing; remove it");
  }

  std::string_view text_;
  QueryAnalyser& analyser_;
  QueryLexer lexer_;
  Lexeme previous_;
  Lexeme next_;
};

}  // namespace

Query parse_query(std::string_view text, bool syntax, QueryAnalyser& analyser) {
  if (text.size() > kLongestQuery) throw Error("the query is over the limit of 16 MiB; shorten it");
  if (!analyser.accepts(text)) throw Error("the query is not UTF-8; convert it");
  analyser.begin_query();
  Query query;
  if (syntax) {
    query = Parser(text, analyser).parse();
  } else {
    analyser.add_words(text, false, query.clauses);
    query = simplified(std::move(query));
  }
  drop_repeats(query);
  return query;
}

}  // namespace thresher
