#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/index_reader.h"
#include "search/query_parser.h"
#include "search/query_plan.h"
#include "search/snippet.h"

namespace thresher {

struct SearchOptions {
  bool syntax = true;  // False: the text is only words.
  Bm25Parameters bm25;
  uint32_t offset = 0;  // How many of the best to pass over, for a later page.
  uint32_t limit = 10;
  bool count = false;  // Also count all matches, which cannot be cut short as ranking can.
  bool snippets = true;
  uint32_t snippet_size = 200;  // In bytes, roughly.
  bool explain = false;
  SearchDeadline deadline;
};

struct SearchHit {
  DocumentNumber number;
  double score;
  std::string id;
  std::string title;
  std::string url;
  // These three are empty without snippets, or if the index has no text.
  Snippet snippet;
  std::vector<ByteRange> highlights;  // All of them, in Document::text().
  std::vector<ByteRange> title_highlights;
  Explanation explanation;
};

struct SearchResults {
  uint32_t offset = 0;  // The rank of the first hit, from zero.
  std::vector<SearchHit> hits;
  std::optional<uint64_t> count;
  uint64_t ranking_nanoseconds = 0;  // From the query's text to the numbers of its hits.
};

struct MarkedDocument {
  Document document;
  std::vector<ByteRange> highlights;  // In Document::text().
  std::vector<ByteRange> title_highlights;
};

// Answers queries from one commit of an index. It holds analysers and caches, so keep one for each
// thread; making one takes a fraction of a millisecond.
class Searcher {
 public:
  explicit Searcher(std::shared_ptr<const IndexReader> index);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;

  const std::shared_ptr<const IndexReader>& index() const { return index_; }

  // Throws QueryError or another Error for a query that is at fault, and DamagedData for an index.
  SearchResults search(std::string_view text, const SearchOptions& options = {});
  // A document, with the places where a query matches in it. Throws as search() does.
  MarkedDocument marked(DocumentNumber number, std::string_view text, bool syntax);

 private:
  struct Marks {
    std::vector<Mark> text;
    std::vector<Mark> title;
  };

  // Valid until the next call.
  const Marks& marks_in(const Document& document);
  void add_snippet(uint32_t size, SearchHit& hit);

  std::shared_ptr<const IndexReader> index_;
  QueryAnalyser analyser_;
  DocumentReader documents_;
  Highlighter highlighter_;
  Marks marks_;
};

}  // namespace thresher
