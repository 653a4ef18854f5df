#pragma once

#include <memory>
#include <string>

#include "search/document_keywords.h"
#include "search/searcher.h"
#include "server/answer_cache.h"
#include "server/served_part.h"
#include "server/tool_pool.h"

namespace thresher {

class ServedIndex final : public Edition {
 public:
  // `lost_pages` is what that count was before the index was mapped. Searches keep their answers in
  // `cache` bytes.
  ServedIndex(std::shared_ptr<const IndexReader> index, uint64_t lost_pages, size_t cache)
      : index_(std::move(index)), lost_pages_(lost_pages), answers_(cache) {}

  std::string summary() const override;
  void describe(JsonWriter& json) const override;

  void search(ApiCall& call) const;
  void document(ApiCall& call) const;
  void keywords(ApiCall& call) const;
  void similar(ApiCall& call) const;

 private:
  template <class Tool, class Work>
  void with(ToolPool<Tool>& tools, Work work) const;
  DocumentNumber number_in(const ApiCall& call) const;
  Document stored_document(DocumentNumber number) const;

  std::shared_ptr<const IndexReader> index_;
  uint64_t lost_pages_;
  mutable AnswerCache answers_;
  mutable ToolPool<Searcher> searchers_;
  mutable ToolPool<DocumentKeywords> extractors_;
};

}  // namespace thresher
