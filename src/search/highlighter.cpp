#include "search/highlighter.h"

#include <tuple>

#include "index/placed_tokens.h"
#include "search/near_matches.h"
#include "search/prefix_postings.h"

namespace thresher {

Highlighter::Highlighter(const Query& query, Analyser& analyser, Interests& interests)
    : analyser_(analyser), interests_(interests) {
  for (const TermId term : interests.known) interests.by_term[number(term)] = Interest::kUnknown;
  interests.known.clear();
  add_leaves(query);
}

void Highlighter::note(TermId term, Interest interest) {
  interests_.known.push_back(term);
  interests_.by_term[number(term)] = interest;
}

void Highlighter::add_leaves(const Query& query) {
  if (query.role == ClauseRole::kExcluded) return;
  for (const Query& clause : query.clauses) add_leaves(clause);
  if (query.kind != Query::Kind::kGroup) leaves_.push_back(&query);
  if (query.kind == Query::Kind::kPrefix) prefixes_.push_back(&query);
  for (const std::string& text : query.terms) {
    const TermId term = analyser_.vocabulary().intern(text);
    interests_.by_term.resize(analyser_.vocabulary().size(), Interest::kUnknown);
    note(term, Interest::kWanted);
  }
}

bool Highlighter::is_wanted(TermId term) {
  const Interest& interest = interests_.by_term[number(term)];
  if (interest == Interest::kUnknown && !prefixes_.empty()) {
    const bool matches = std::ranges::any_of(prefixes_, [&](const Query* prefix) {
      return matches_prefix(*prefix, analyser_.vocabulary()[term]);
    });
    note(term, matches ? Interest::kWanted : Interest::kNone);
  }
  return interest == Interest::kWanted;
}

void Highlighter::mark(std::string_view field, uint32_t offset, std::vector<Mark>& marks) {
  found_.clear();
  uint32_t position = 0;
  for_placed_tokens(analyser_, field, room_, [&](std::span<const Token> tokens) {
    interests_.by_term.resize(analyser_.vocabulary().size(), Interest::kUnknown);
    for (const Token& token : tokens) {
      if (is_wanted(token.term)) {
        found_.push_back(
            {token.term, position, {offset + token.source.begin, offset + token.source.end}});
      }
      ++position;
    }
  });
  std::ranges::sort(found_, {},
                    [](const Occurrence& one) { return std::pair(one.term, one.position); });
  positions_.clear();
  for (const Occurrence& occurrence : found_) positions_.push_back(occurrence.position);

  const size_t first = marks.size();
  for (uint32_t leaf = 0; leaf < leaves_.size(); ++leaf) mark_leaf(leaf, marks);
  std::ranges::sort(std::span(marks).subspan(first), {}, [](const Mark& one) {
    return std::tuple(one.range.begin, one.range.end, one.leaf);
  });
}

std::pair<size_t, size_t> Highlighter::occurrences_of(TermId term) const {
  const auto range = std::ranges::equal_range(found_, term, {}, &Occurrence::term);
  return {static_cast<size_t>(range.begin() - found_.begin()),
          static_cast<size_t>(range.end() - found_.begin())};
}

void Highlighter::mark_leaf(uint32_t leaf, std::vector<Mark>& marks) {
  const Query& query = *leaves_[leaf];
  Vocabulary& vocabulary = analyser_.vocabulary();
  if (query.kind == Query::Kind::kPrefix) {
    for (const Occurrence& occurrence : found_) {
      if (matches_prefix(query, vocabulary[occurrence.term]))
        marks.push_back({occurrence.source, leaf});
    }
    return;
  }
  if (query.kind == Query::Kind::kTerm) {
    const auto [begin, end] = occurrences_of(vocabulary.intern(query.terms[0]));
    for (size_t index = begin; index < end; ++index) marks.push_back({found_[index].source, leaf});
    return;
  }
  NearMatches matches(query);
  std::vector<std::span<const uint32_t>>& words = matches.start();
  for (size_t word = 0; word < words.size(); ++word) {
    const auto [begin, end] = occurrences_of(vocabulary.intern(query.terms[word]));
    words[word] = std::span(positions_).subspan(begin, end - begin);
  }
  // Overlapping matches share occurrences, which are marked once.
  std::vector<bool> marked;
  while (matches.next()) {
    marked.resize(found_.size());
    for (const std::span<const uint32_t> left : words) {
      const auto index = static_cast<size_t>(left.data() - positions_.data());
      if (!marked[index]) marks.push_back({found_[index].source, leaf});
      marked[index] = true;
    }
  }
}

std::vector<ByteRange> joined_ranges(std::span<const Mark> marks) {
  std::vector<ByteRange> ranges;
  for (const Mark& mark : marks) {
    if (ranges.empty() || ranges.back().end < mark.range.begin) ranges.push_back(mark.range);
    ranges.back().end = std::max(ranges.back().end, mark.range.end);
  }
  return ranges;
}

}  // namespace thresher
