#include "search/query_plan.h"

#include "search/group_matcher.h"
#include "search/list_matcher.h"
#include "search/phrase_matcher.h"
#include "search/prefix_postings.h"
#include "search/term_matcher.h"
#include "search/top_documents.h"
#include "weights/weighting.h"

namespace thresher {
namespace {

// Bounds the memory of a window's hits.
constexpr uint32_t kWidestWindow = 1U << 18;

double idf_of(const IndexReader& index, uint64_t frequency) {
  // Only damage makes a frequency greater.
  return inverse_document_frequency(Idf::kBm25, std::min(frequency, index.documents()),
                                    index.documents());
}

// Calls `visit(hit)` for each match that is not deleted and reaches `floor`, which it may raise.
template <class Visit>
void for_matches(const LiveSegment& live, Matcher& matcher, const Score& floor,
                 SearchDeadline deadline, Visit visit) {
  constexpr uint32_t kWindowsBetweenChecks = 32;
  uint32_t windows = 0;
  Hits hits;
  hits.reserve(kBlockSize / 2);
  for (Window window = matcher.next_window(0, floor); window.begin < live.file.documents;
       window = matcher.next_window(window.end, floor)) {
    if (++windows % kWindowsBetweenChecks == 0) deadline.check();
    window.end = std::min(window.end, window.begin + kWidestWindow);
    matcher.collect(window, floor, hits);
    for (const Hit& hit : hits) {
      if (hit.score >= floor && (live.deleted.empty() || !live.is_deleted(hit.document)))
        visit(hit);
    }
  }
}

}  // namespace

QueryPlan::QueryPlan(const IndexReader& index, const Query& query, Bm25Parameters parameters,
                     SearchDeadline deadline)
    : index_(index),
      parameters_(parameters),
      deadline_(deadline),
      mean_length_(static_cast<double>(index.total_length()) /
                   static_cast<double>(std::max<uint64_t>(index.documents(), 1))),
      root_(look_up(query)) {
  const auto [k1, b] = parameters;
  const bool in_range = k1 >= 0 && k1 <= Bm25Parameters::kGreatestK1 && b >= 0 && b <= 1;
  if (!in_range)
    throw Error("k1 must be from 0 to {}, and b from 0 to 1", Bm25Parameters::kGreatestK1);
}

QueryPlan::Node QueryPlan::look_up(const Query& query) const {
  Node node{&query};
  const std::span<const LiveSegment> segments = index_.segments();
  node.clauses.reserve(query.clauses.size());
  for (const Query& clause : query.clauses) node.clauses.push_back(look_up(clause));
  if (query.kind == Query::Kind::kPrefix) {
    for (const LiveSegment& live : segments) {
      deadline_.check();
      node.lists.push_back(live.segment->reading([&] { return prefix_postings(live, query); }));
      node.frequency += node.lists.back().size();
    }
    node.idf = idf_of(index_, node.frequency);
    return node;
  }
  node.postings.resize(segments.size() * query.terms.size());
  node.frequency = index_.documents();
  for (size_t term = 0; term < query.terms.size(); ++term) {
    uint64_t frequency = 0;
    for (size_t index = 0; index < segments.size(); ++index) {
      const LiveSegment& live = segments[index];
      StoredPostings& postings = node.postings[(index * query.terms.size()) + term];
      frequency += live.segment->reading(
          [&] { return live.frequency(postings = live.segment->postings(query.terms[term])); });
    }
    node.frequency = std::min(node.frequency, frequency);
    if (is_term(query.terms[term])) node.idf += idf_of(index_, frequency);
  }
  return node;
}

std::unique_ptr<Matcher> QueryPlan::group_matcher_of(const Node& node, size_t segment) const {
  std::vector<MatcherClause> clauses;
  clauses.reserve(node.clauses.size());
  bool can_match = false;
  for (const Node& clause : node.clauses) {
    const ClauseRole role = clause.query->role;
    std::unique_ptr<Matcher> matcher = matcher_of(clause, segment);
    if (!matcher && role == ClauseRole::kRequired) return nullptr;
    if (!matcher) continue;
    can_match |= role != ClauseRole::kExcluded;
    clauses.push_back({std::move(matcher), role});
  }
  return can_match ? make_group_matcher(std::move(clauses)) : nullptr;
}

std::unique_ptr<Matcher> QueryPlan::matcher_of(const Node& node, size_t segment) const {
  const Query& query = *node.query;
  if (query.kind == Query::Kind::kGroup) return group_matcher_of(node, segment);
  const Segment& stored = *index_.segments()[segment].segment;
  const Bm25 scorer(parameters_, mean_length_, node.idf, stored.pivot());
  if (query.kind == Query::Kind::kPrefix) {
    deadline_.check();
    Hits hits;
    for (const auto [document, count] : node.lists[segment]) {
      hits.push_back({document, count, scorer.score(count, stored.lengths()[document])});
    }
    return hits.empty() ? nullptr : make_list_matcher(std::move(hits));
  }
  const auto postings =
      std::span(node.postings).subspan(segment * query.terms.size(), query.terms.size());
  if (std::ranges::count(postings, 0U, &StoredPostings::size) != 0) return nullptr;
  return query.kind == Query::Kind::kTerm ? make_term_matcher(stored, postings[0], scorer)
                                          : make_phrase_matcher(stored, query, postings, scorer);
}

std::vector<RankedDocument> QueryPlan::best(size_t count) const {
  if (count == 0) return {};
  TopDocuments top(count);
  for (size_t index = 0; index < index_.segments().size(); ++index) {
    const LiveSegment& live = index_.segments()[index];
    live.segment->reading([&] {
      const std::unique_ptr<Matcher> matcher = matcher_of(root_, index);
      if (!matcher) return;
      if (live.deleted.empty()) top.raise_floor(matcher->assured(count));
      for_matches(live, *matcher, top.floor(), deadline_, [&](const Hit& hit) {
        top.add(index_.number_of(index, hit.document), hit.score);
      });
    });
  }
  std::vector<RankedDocument> ranking;
  const std::span<const TopDocuments::Entry> entries = top.finish();
  ranking.reserve(entries.size());
  for (const auto [score, number] : entries) ranking.push_back({number, real_score(score)});
  return ranking;
}

uint64_t QueryPlan::count() const {
  const Query::Kind kind = root_.query->kind;
  if (kind == Query::Kind::kTerm || kind == Query::Kind::kPrefix) return root_.frequency;
  uint64_t matches = 0;
  for (size_t index = 0; index < index_.segments().size(); ++index) {
    const LiveSegment& live = index_.segments()[index];
    live.segment->reading([&] {
      const std::unique_ptr<Matcher> matcher = matcher_of(root_, index);
      if (matcher) for_matches(live, *matcher, 0, deadline_, [&matches](const Hit&) { ++matches; });
    });
  }
  return matches;
}

Explanation QueryPlan::explain(DocumentNumber number) const {
  const IndexReader::Address address = index_.address_of(number);
  const Segment& segment = *index_.segments()[address.segment].segment;
  Explanation explanation{segment.lengths()[address.document], mean_length_};
  segment.reading([&] { explain(root_, address, explanation); });
  return explanation;
}

void QueryPlan::explain(const Node& node, IndexReader::Address address, Explanation& out) const {
  Hits hits;
  if (const std::unique_ptr<Matcher> matcher = matcher_of(node, address.segment)) {
    matcher->collect({address.document, address.document + 1}, 0, hits);
  }
  if (hits.empty()) return;
  for (const Node& clause : node.clauses) explain(clause, address, out);
  if (node.query->kind != Query::Kind::kGroup) {
    out.parts.push_back({leaf_text(*node.query), hits[0].count, node.frequency, node.idf,
                         real_score(hits[0].score)});
  }
}

}  // namespace thresher
