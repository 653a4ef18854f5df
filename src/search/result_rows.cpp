#include "search/result_rows.h"

#include "formats/faults.h"
#include "output/escape.h"
#include "output/json_writer.h"

namespace thresher {
namespace {

using namespace std::string_view_literals;

std::string_view trec_cell(std::string_view id) {
  if (id.empty() || id.find_first_of(" \t\n\v\f\r") != std::string_view::npos) {
    throw Error(
        "the id '{}' is empty or holds white space, which a TREC run cannot; use another "
        "--format",
        excerpt(id));
  }
  return id;
}

Bytes explanation_json(const Explanation& explanation) {
  Bytes out;
  JsonWriter json(out);
  json.begin_object().key("length").integer(explanation.length);
  json.key("mean_length").real(explanation.mean_length).key("terms").begin_array();
  for (const ScorePart& part : explanation.parts) {
    json.begin_object().key("term").text(part.text).key("count").integer(part.count);
    json.key("df").integer(part.frequency).key("idf").real(part.idf);
    json.key("score").real(part.score).end_object();
  }
  json.end_array().end_object();
  return out;
}

std::string explanation_text(const Explanation& explanation) {
  std::string text;
  for (const ScorePart& part : explanation.parts) {
    text += fmt::format("{}{} {:.6g} (count {}, df {}, idf {:.6g})", text.empty() ? "" : " + ",
                        part.text, part.score, part.count, part.frequency, part.idf);
  }
  return fmt::format("{}; length {}, mean {:.6g}", text, explanation.length,
                     explanation.mean_length);
}

Bytes bold_cell(const Snippet& snippet) {
  const std::string_view text = snippet.text;
  Bytes cell;
  uint32_t place = 0;
  for (const ByteRange range : snippet.highlights) {
    put_display_text(cell, text.substr(place, range.begin - place));
    cell.append("\x1B[1m"sv);
    put_display_text(cell, range.in(text.data()));
    cell.append("\x1B[0m"sv);
    place = range.end;
  }
  put_display_text(cell, text.substr(place));
  return cell;
}

void put_hit(const ResultForm& form, const SearchHit& hit, RowWriter& rows) {
  rows.text(hit.id).real(hit.score);
  if (is_json(form.format)) {
    rows.text(hit.snippet.text).text(hit.title).text(hit.url);
    rows.encoded(view(ranges_json(hit.highlights)))
        .encoded(view(ranges_json(hit.title_highlights)));
    if (form.marks_snippet) rows.encoded(view(ranges_json(hit.snippet.highlights)));
    if (form.explains) rows.encoded(view(explanation_json(hit.explanation)));
    return;
  }
  // A table cannot measure a cell with codes in it, so that one has to be the last.
  if (form.bolds && form.format == RowFormat::kTable && !form.explains) {
    rows.encoded(view(bold_cell(hit.snippet)));
  } else {
    rows.text(hit.snippet.text);
  }
  if (form.explains) rows.text(explanation_text(hit.explanation));
}

}  // namespace

Bytes ranges_json(std::span<const ByteRange> ranges) {
  Bytes out;
  JsonWriter json(out);
  json.begin_array();
  for (const auto [begin, end] : ranges) json.begin_array().integer(begin).integer(end).end_array();
  json.end_array();
  return out;
}

RowLayout ResultForm::layout() const {
  if (format == RowFormat::kSpaced) {
    if (counts || explains) throw Error("a TREC run has no room for --count or --explain");
    return {format,
            {{"qid"},
             {"q0"},
             {"id"},
             {"rank", ColumnType::kInteger},
             {"score", ColumnType::kReal},
             {"run"}},
            false};
  }
  RowLayout layout{format};
  std::vector<Column>& columns = layout.columns;
  if (names_query) columns.push_back({"qid"});
  if (counts) {
    columns.push_back({"count", ColumnType::kInteger});
    layout.header = names_query;
    return layout;
  }
  columns.insert(columns.end(), {{"id"}, {"score", ColumnType::kReal}, {"snippet"}});
  if (is_json(format)) {
    columns.insert(columns.end(), {{"title"}, {"url"}, {"highlights"}, {"title_highlights"}});
    if (marks_snippet) columns.push_back({"snippet_highlights"});
  }
  if (explains) columns.push_back({"explanation"});
  return layout;
}

SearchOptions ResultForm::narrowed(SearchOptions options) const {
  options.count = counts;
  options.explain = explains;
  options.snippets = format != RowFormat::kSpaced && !counts;
  if (counts) options.limit = 0;
  return options;
}

void put_result_rows(const ResultForm& form, std::string_view query_id,
                     const SearchResults& results, RowWriter& rows) {
  if (form.counts) {
    if (form.names_query) rows.text(query_id);
    rows.integer(*results.count);
  }
  uint64_t rank = results.offset;
  for (const SearchHit& hit : results.hits) {
    if (form.format == RowFormat::kSpaced) {
      rows.encoded(trec_cell(query_id)).encoded("Q0").encoded(trec_cell(hit.id));
      rows.integer(++rank).real(hit.score).encoded("thresher");
      continue;
    }
    if (form.names_query) rows.text(query_id);
    put_hit(form, hit, rows);
  }
}

}  // namespace thresher
