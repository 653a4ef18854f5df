#include "search/searcher.h"

#include <chrono>

namespace thresher {

Searcher::Searcher(std::shared_ptr<const IndexReader> index)
    : index_(std::move(index)),
      analyser_(index_->settings()),
      documents_(*index_),
      highlighter_(analyser_.analyser()) {}

SearchResults Searcher::search(std::string_view text, const SearchOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const Query query = parse_query(text, options.syntax, analyser_);
  const QueryPlan plan(*index_, query, options.bm25, options.deadline);
  const std::vector<RankedDocument> ranking =
      plan.best(options.limit == 0 ? 0 : size_t{options.offset} + options.limit);
  SearchResults results{.offset = options.offset};
  results.ranking_nanoseconds = static_cast<uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count());
  if (options.count) results.count = plan.count();

  const bool snippets = options.snippets && index_->settings().stores_text;
  if (snippets) highlighter_.look_for(query);
  const auto shown = std::span(ranking).subspan(std::min<size_t>(ranking.size(), options.offset));
  results.hits.reserve(shown.size());
  for (const auto [number, score] : shown) {
    options.deadline.check();
    const auto [id, title, url] = documents_.names(number);
    results.hits.push_back({number, score, std::string(id), std::string(title), std::string(url)});
    if (snippets) add_snippet(options.snippet_size, results.hits.back());
    if (options.explain) results.hits.back().explanation = plan.explain(number);
  }
  documents_.trim();
  return results;
}

MarkedDocument Searcher::marked(DocumentNumber number, std::string_view text, bool syntax) {
  const Query query = parse_query(text, syntax, analyser_);
  const Document& document = documents_.document(number);
  if (query.empty()) return {document};
  highlighter_.look_for(query);
  const Marks& marks = marks_in(document);
  return {document, joined_ranges(marks.text), joined_ranges(marks.title)};
}

const Searcher::Marks& Searcher::marks_in(const Document& document) {
  marks_.text.clear();
  marks_.title.clear();
  uint32_t offset = 0;
  for (const std::string& field : document.fields) {
    if (!analyser_.accepts(field)) {
      throw DamagedData(
          "{}: the index is damaged (stored text is not UTF-8); restore or rebuild it",
          index_->folder());
    }
    if (document.starts_with_title() && &field == document.fields.data()) {
      highlighter_.mark(field, 0, marks_.title);
    } else {
      highlighter_.mark(field, offset, marks_.text);
      offset += static_cast<uint32_t>(field.size()) + 1;
    }
  }
  return marks_;
}

void Searcher::add_snippet(uint32_t size, SearchHit& hit) {
  const Document& document = documents_.document(hit.number);
  const Marks& marks = marks_in(document);
  hit.highlights = joined_ranges(marks.text);
  hit.title_highlights = joined_ranges(marks.title);
  // A snippet shows why the document was found, and that may be its title alone.
  if (marks.text.empty() && !marks.title.empty()) {
    hit.snippet = make_snippet(document.title, marks.title, size);
  } else if (document.fields.size() == (document.starts_with_title() ? 2 : 1)) {
    hit.snippet = make_snippet(document.fields.back(), marks.text, size);  // The text, uncopied.
  } else {
    hit.snippet = make_snippet(document.text(), marks.text, size);
  }
}

}  // namespace thresher
