#include "server/served_index.h"

#include <algorithm>

#include "base/units.h"
#include "formats/faults.h"
#include "keywords/keyword_rows.h"
#include "search/partial_query.h"
#include "search/result_rows.h"
#include "server/mapping_guard.h"

namespace thresher {
namespace {

constexpr uint32_t kMostHits = 1000;
constexpr uint32_t kDeepestOffset = 10'000;
constexpr uint32_t kLongestText = 16 * kMiB;

// Runs `search` on the call's query, and returns what it does. While a query is being typed, one
// that is malformed is taken as plain words.
template <class Search>
auto with_query(const ApiCall& call, Search search) {
  const std::string_view query = call.parameters.text("q");
  const bool syntax = call.parameters.flag("syntax", true);
  if (!call.parameters.flag("typing") || !syntax) return search(query, syntax);
  try {
    return search(with_last_word_open(query), true);
  } catch (const QueryError&) {
    return search(query, false);
  }
}

void put_hits(ApiCall& call, const SearchResults& results, bool explains) {
  const ResultForm form{.format = RowFormat::kJson, .explains = explains, .marks_snippet = true};
  JsonWriter json(call.out);
  json.begin_object();
  if (results.count) json.key("count").integer(*results.count);
  json.key("hits").begin_array();
  const size_t first = call.out.size();
  RowWriter rows(form.layout(), call.out);
  put_result_rows(form, {}, results, rows);
  if (!results.hits.empty()) call.out[first] = ' ';  // Each row starts with a comma.
  json.end_array().end_object();
}

}  // namespace

// The search library reports a query at fault as a plain Error, and all else as a kind of it.
template <class Tool, class Work>
void ServedIndex::with(ToolPool<Tool>& tools, Work work) const {
  try {
    tools.use(work, index_);
  } catch (const HttpError&) {
    if (lost_pages() == lost_pages_) throw;
  } catch (const DamagedData&) {
    if (lost_pages() == lost_pages_) throw;
  } catch (const MemoryExceeded&) {
    throw;
  } catch (const SearchTooLong& error) {
    throw HttpError(HttpStatus::kUnavailable, error.what());
  } catch (const Error& error) {
    throw HttpError(HttpStatus::kBadRequest, error.what());
  }
  if (lost_pages() != lost_pages_) {
    throw HttpError::passing("the files of the index are being overwritten");
  }
}

std::string ServedIndex::summary() const { return format_count(index_->documents(), "document"); }

void ServedIndex::describe(JsonWriter& json) const {
  json.key("documents").integer(index_->documents());
  json.key("segments").integer(index_->segments().size());
  json.key("stores_text").boolean(index_->settings().stores_text);
  json.key("cache_hits").integer(answers_.hits());
}

DocumentNumber ServedIndex::number_in(const ApiCall& call) const {
  const std::string_view id = call.parameters.bytes("id");
  if (const std::optional<DocumentNumber> number = index_->find(id)) return *number;
  throw HttpError(HttpStatus::kNotFound,
                  fmt::format("the index has no document '{}'", excerpt(id)));
}

Document ServedIndex::stored_document(DocumentNumber number) const {
  if (!index_->settings().stores_text) {
    throw HttpError(HttpStatus::kNotFound,
                    "the index was built with --no-store, so it has no text");
  }
  return DocumentReader(*index_).document(number);
}

void ServedIndex::search(ApiCall& call) const {
  const RequestParameters& given = call.parameters;
  std::string question = given.identity();
  if (answers_.find(question, call.out)) return;
  SearchOptions options{.offset = given.count("offset", 0, kDeepestOffset),
                        .limit = given.count("k", 10, kMostHits),
                        .count = given.flag("count"),
                        .snippets = given.flag("snippets", true),
                        .explain = given.flag("explain"),
                        .deadline = call.deadline};
  with(searchers_, [&](Searcher& searcher) {
    const SearchResults results = with_query(call, [&](std::string_view query, bool syntax) {
      options.syntax = syntax;
      return searcher.search(query, options);
    });
    put_hits(call, results, options.explain);
  });
  answers_.keep(std::move(question), view(call.out));
}

void ServedIndex::document(ApiCall& call) const {
  const uint32_t length = call.parameters.count("length", kMiB, kLongestText);
  with(searchers_, [&](Searcher& searcher) {
    const auto mark = [&, number = number_in(call)](std::string_view query, bool syntax) {
      return searcher.marked(number, query, syntax);
    };
    MarkedDocument found = call.parameters.has("q") ? with_query(call, mark) : mark({}, false);
    const std::string whole = found.document.text();
    const std::string_view text = leading_characters(whole, length);
    std::erase_if(found.highlights, [&](ByteRange range) { return range.end > text.size(); });

    JsonWriter json(call.out);
    json.begin_object().key("id").text(found.document.id).key("title").text(found.document.title);
    json.key("url").text(found.document.url).key("text").text(text);
    json.key("size").integer(whole.size()).key("truncated").boolean(text.size() < whole.size());
    json.key("highlights").encoded(view(ranges_json(found.highlights)));
    json.key("title_highlights").encoded(view(ranges_json(found.title_highlights))).end_object();
    return whole.size();
  });
}

void ServedIndex::keywords(ApiCall& call) const {
  const uint32_t most = call.parameters.count("k", 10, DocumentKeywords::kMost);
  const bool is_stored = call.parameters.has_first_of("id", "text");
  with(extractors_, [&](DocumentKeywords& extractor) {
    const Document document = is_stored
                                  ? stored_document(number_in(call))
                                  : Document{.fields = {std::string(call.parameters.text("text"))}};
    const std::span<const Keyword> best = extractor.of(document, call.deadline);
    JsonWriter json(call.out);
    json.begin_object().key("keywords");
    put_keywords_json(json, best.first(std::min<size_t>(most, best.size())));
    json.end_object();
  });
}

void ServedIndex::similar(ApiCall& call) const {
  const uint32_t most = call.parameters.count("k", 10, kMostHits);
  DocumentNumber number{};
  std::string query;
  with(extractors_, [&](DocumentKeywords& extractor) {
    number = number_in(call);
    query = likeness_query(extractor.of(stored_document(number), call.deadline));
  });
  with(searchers_, [&](Searcher& searcher) {
    SearchResults results =
        searcher.search(query, {.syntax = false, .limit = most + 1, .deadline = call.deadline});
    std::erase_if(results.hits, [&](const SearchHit& hit) { return hit.number == number; });
    if (results.hits.size() > most) results.hits.pop_back();
    put_hits(call, results, false);
  });
}

}  // namespace thresher
