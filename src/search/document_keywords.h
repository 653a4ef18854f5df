#pragma once

#include <memory>
#include <span>
#include <string>

#include "index/index_reader.h"
#include "keywords/extractor.h"
#include "search/deadline.h"

namespace thresher {

// The keywords of one document at a time, weighed against an index. Not thread-safe.
class DocumentKeywords {
 public:
  static constexpr uint32_t kMost = 100;
  // What a document has beyond so many bytes is not read.
  static constexpr size_t kLongestText = kMiB;

  explicit DocumentKeywords(std::shared_ptr<const IndexReader> index);

  // Best first, and valid until the next call. The document need not be in the index.
  std::span<const Keyword> of(const Document& document, SearchDeadline deadline = {});

 private:
  uint64_t frequency_of(std::string_view word) const;

  std::shared_ptr<const IndexReader> index_;
  KeywordExtractor extractor_;
  SearchDeadline deadline_;
};

// Plain words that find the documents most like one with these keywords.
std::string likeness_query(std::span<const Keyword> keywords);

}  // namespace thresher
