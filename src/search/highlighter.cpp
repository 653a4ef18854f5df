#include "search/highlighter.h"

#include <tuple>

#include "index/placed_tokens.h"
#include "search/prefix_postings.h"

namespace thresher {

void Highlighter::look_for(const Query& query) {
  for (const TermId term : known_) interests_[number(term)] = Interest::kUnknown;
  known_.clear();
  leaves_.clear();
  terms_.clear();
  prefixes_.clear();
  add_leaves(query);
}

void Highlighter::note(TermId term, Interest interest) {
  known_.push_back(term);
  interests_[number(term)] = interest;
}

void Highlighter::add_leaves(const Query& query) {
  if (query.role == ClauseRole::kExcluded) return;
  for (const Query& clause : query.clauses) add_leaves(clause);
  if (query.kind == Query::Kind::kGroup) return;
  leaves_.push_back({&query, terms_.size()});
  if (query.kind == Query::Kind::kPhrase) leaves_.back().matches.emplace(query);
  if (query.kind == Query::Kind::kPrefix) prefixes_.push_back(&query);
  for (const std::string& text : query.terms) {
    terms_.push_back(analyser_.vocabulary().intern(text));
    interests_.resize(analyser_.vocabulary().size(), Interest::kUnknown);
    note(terms_.back(), Interest::kWanted);
  }
}

bool Highlighter::has_prefix(TermId term) {
  const bool matches = std::ranges::any_of(prefixes_, [&](const Query* prefix) {
    return matches_prefix(*prefix, analyser_.vocabulary()[term]);
  });
  note(term, matches ? Interest::kWanted : Interest::kNone);
  return matches;
}

void Highlighter::find_occurrences(std::string_view field, uint32_t offset) {
  found_.clear();
  uint32_t first = 0;
  for_placed_tokens(analyser_, field, room_, [&](std::span<const Token> tokens) {
    interests_.resize(analyser_.vocabulary().size(), Interest::kUnknown);
    const Interest* const interests = interests_.data();
    // Without prefixes, nothing is ever noted as kNone.
    const Interest dull = prefixes_.empty() ? Interest::kUnknown : Interest::kNone;
    for (uint32_t index = 0; index < tokens.size(); ++index) {
      const Token& token = tokens[index];
      const Interest interest = interests[number(token.term)];
      if (interest == dull || (interest == Interest::kUnknown && !has_prefix(token.term))) continue;
      found_.push_back(
          {token.term, first + index, {offset + token.source.begin, offset + token.source.end}});
    }
    first += static_cast<uint32_t>(tokens.size());
  });
  std::ranges::sort(found_, {},
                    [](const Occurrence& one) { return std::pair(one.term, one.position); });
  positions_.clear();
  for (const Occurrence& occurrence : found_) positions_.push_back(occurrence.position);
}

void Highlighter::mark(std::string_view field, uint32_t offset, std::vector<Mark>& marks) {
  find_occurrences(field, offset);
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
  const Query& query = *leaves_[leaf].query;
  const TermId* const terms = terms_.data() + leaves_[leaf].first_term;
  if (query.kind == Query::Kind::kPrefix) {
    for (const Occurrence& occurrence : found_) {
      if (matches_prefix(query, analyser_.vocabulary()[occurrence.term])) {
        marks.push_back({occurrence.source, leaf});
      }
    }
    return;
  }
  if (query.kind == Query::Kind::kTerm) {
    const auto [begin, end] = occurrences_of(terms[0]);
    for (size_t index = begin; index < end; ++index) marks.push_back({found_[index].source, leaf});
    return;
  }
  NearMatches& matches = *leaves_[leaf].matches;
  std::vector<std::span<const uint32_t>>& words = matches.start();
  for (size_t word = 0; word < words.size(); ++word) {
    const auto [begin, end] = occurrences_of(terms[word]);
    words[word] = std::span(positions_).subspan(begin, end - begin);
  }
  // Overlapping matches share occurrences, which are marked once.
  marked_.clear();
  while (matches.next()) {
    marked_.resize(found_.size(), false);
    for (const std::span<const uint32_t> left : words) {
      const auto index = static_cast<size_t>(left.data() - positions_.data());
      if (!marked_[index]) marks.push_back({found_[index].source, leaf});
      marked_[index] = true;
    }
  }
}

std::vector<ByteRange> joined_ranges(std::span<const Mark> marks) {
  std::vector<ByteRange> ranges;
  ranges.reserve(marks.size());
  for (const Mark& mark : marks) {
    if (ranges.empty() || ranges.back().end < mark.range.begin) ranges.push_back(mark.range);
    ranges.back().end = std::max(ranges.back().end, mark.range.end);
  }
  return ranges;
}

}  // namespace thresher
