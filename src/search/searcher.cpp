#include "search/searcher.h"

#include <chrono>

namespace thresher {

Searcher::Searcher(std::shared_ptr<const IndexReader> index)
    : index_(std::move(index)), analyser_(index_->settings()), documents_(*index_) {}

SearchResults Searcher::search(std::string_view text, const SearchOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const Query query = parse_query(text, options.syntax, analyser_);
  const QueryPlan plan(*index_, query, options.bm25);
  const std::vector<RankedDocument> ranking =
      plan.best(options.limit == 0 ? 0 : size_t{options.offset} + options.limit);
  SearchResults results{.offset = options.offset};
  results.ranking_nanoseconds = static_cast<uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count());
  if (options.count) results.count = plan.count();

  std::optional<Highlighter> highlighter;
  if (options.snippets && index_->settings().stores_text) {
    highlighter.emplace(query, analyser_.analyser());
  }
  for (size_t rank = options.offset; rank < ranking.size(); ++rank) {
    const auto [number, score] = ranking[rank];
    const auto [id, title, url] = documents_.names(number);
    results.hits.push_back({number, score, std::string(id), std::string(title), std::string(url)});
    if (highlighter) add_snippet(*highlighter, options.snippet_size, results.hits.back());
    if (options.explain) results.hits.back().explanation = plan.explain(number);
  }
  return results;
}

void Searcher::add_snippet(Highlighter& highlighter, uint32_t size, SearchHit& hit) {
  const Document document = documents_.document(hit.number);
  std::vector<Mark> title_marks;
  std::vector<Mark> marks;
  uint32_t offset = 0;
  for (const std::string& field : document.fields) {
    if (!analyser_.accepts(field)) {
      throw DamagedData(
          "{}: the index is damaged (stored text is not UTF-8); restore or rebuild it",
          index_->folder());
    }
    if (document.starts_with_title() && &field == document.fields.data()) {
      highlighter.mark(field, 0, title_marks);
    } else {
      highlighter.mark(field, offset, marks);
      offset += static_cast<uint32_t>(field.size()) + 1;
    }
  }
  hit.highlights = joined_ranges(marks);
  hit.title_highlights = joined_ranges(title_marks);
  // A snippet shows why the document was found, and that may be its title alone.
  hit.snippet = marks.empty() && !title_marks.empty()
                    ? make_snippet(document.title, title_marks, size)
                    : make_snippet(document.text(), marks, size);
}

}  // namespace thresher
