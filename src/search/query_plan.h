#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "index/index_reader.h"
#include "search/deadline.h"
#include "search/matcher.h"
#include "text/inverter.h"

namespace thresher {

struct RankedDocument {
  DocumentNumber number;
  double score;
};

// What one term, phrase or prefix adds to a document's score.
struct ScorePart {
  std::string text;
  uint32_t count;
  uint64_t frequency;  // The documents that hold it; for a phrase, that hold its rarest word.
  double idf;          // For a phrase, the sum of its words'.
  double score;
};

struct Explanation {
  uint32_t length = 0;
  double mean_length = 0;
  std::vector<ScorePart> parts;  // Their scores add up to the document's.
};

// A query with its terms looked up in an index, both of which must outlive it. Thread-safe.
class QueryPlan {
 public:
  // Throws Error for parameters that are out of range. Any method may throw SearchTooLong.
  QueryPlan(const IndexReader& index, const Query& query, Bm25Parameters parameters = {},
            SearchDeadline deadline = {});

  // The best `count` matches, best first. Of equal scores, the earlier document comes first.
  std::vector<RankedDocument> best(size_t count) const;
  uint64_t count() const;
  Explanation explain(DocumentNumber number) const;

 private:
  struct Node {
    const Query* query;
    uint64_t frequency = 0;
    double idf = 0;
    std::vector<StoredPostings> postings;  // By segment, then by term.
    std::vector<Buffer<Posting>> lists;    // A prefix's, by segment.
    std::vector<Node> clauses;
  };

  Node look_up(const Query& query) const;
  // Null if nothing in the segment can match.
  std::unique_ptr<Matcher> matcher_of(const Node& node, size_t segment) const;
  std::unique_ptr<Matcher> group_matcher_of(const Node& node, size_t segment) const;
  void explain(const Node& node, IndexReader::Address address, Explanation& out) const;

  const IndexReader& index_;
  Bm25Parameters parameters_;
  SearchDeadline deadline_;
  double mean_length_;
  Node root_;
};

}  // namespace thresher
