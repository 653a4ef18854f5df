#include "input/table_opening.h"

#include <algorithm>
#include <tuple>

#include "formats/ascii.h"
#include "input/reader.h"

namespace thresher {
namespace {

using Row = TableOpening::Row;

constexpr size_t kOpeningRows = 20;

std::vector<Row> opening_rows(std::string_view sample, bool is_whole, CsvDialect dialect) {
  std::vector<Row> rows;
  CsvRow row;
  uint64_t line = 1;
  for (std::string_view rest = sample; !rest.empty() && rows.size() < kOpeningRows;) {
    row.read(rest, dialect);
    const uint64_t first_line = std::exchange(line, line + row.lines());
    const bool is_cut = !is_whole && rest.empty() && !sample.ends_with(dialect.line_end);
    if (row.is_blank() || (is_cut && !rows.empty())) continue;
    Row& added =
        rows.emplace_back(Row{{}, row.text(), 0, first_line, line, sample.size() - rest.size()});
    for (const std::string_view cell : row.cells()) {
      added.cells.emplace_back(trimmed(cell));
      if (!added.cells.back().empty()) ++added.filled;
    }
  }
  return rows;
}

enum class Names : uint8_t { kNone, kSome, kText };

Names names_in(const Row& row, const FieldPlan& plan) {
  Names names = Names::kNone;
  for (const std::string& cell : row.cells) {
    for (const FieldPlan::Match match : plan.match(cell, 0).matches) {
      if (plan.slots()[match.slot].is_body) return Names::kText;
      names = Names::kSome;
    }
  }
  return names;
}

// Whether the rows above row `header` are unlike it, and the row below is like it.
bool follows_title(const std::vector<Row>& rows, size_t header) {
  if (header == 0) return true;
  if (header + 1 < rows.size() && rows[header + 1].cells.size() == 1 && rows[header].filled > 1)
    return false;
  const bool is_set_apart = rows[header - 1].next_line < rows[header].line;
  const size_t filled = rows[header].filled;
  return std::ranges::all_of(std::span(rows).first(header), [&](const Row& row) {
    return row.filled < filled || (is_set_apart && header <= 3) || row.text.starts_with("sep=");
  });
}

// Finds the header, and returns how well it names the columns.
Names find_header(TableOpening& table, const FieldPlan& plan) {
  Names best = Names::kNone;
  for (size_t index = 0; index < table.rows.size(); ++index) {
    // A title of one word may happen to be a usual name.
    const bool may_be_title =
        table.header && table.rows[*table.header].filled == 1 && table.rows[index].filled > 1;
    if (best == Names::kText && !may_be_title) break;
    const Names names = names_in(table.rows[index], plan);
    if (names < best || (names == best && !may_be_title)) continue;
    if (follows_title(table.rows, index)) {
      table.header = index;
      best = names;
    } else if (!table.doubted_header) {
      table.doubted_header = index;
    }
  }
  return best;
}

// The number of rows that have several cells, and as many as the row before.
size_t regularity(const std::vector<Row>& rows) {
  size_t count = 0;
  for (size_t index = 0; index < rows.size(); ++index) {
    const size_t width = rows[index].cells.size();
    if (width > 1 && width == rows[index == 0 ? 0 : index - 1].cells.size()) ++count;
  }
  return count;
}

size_t split_rows(const std::vector<Row>& rows) {
  return static_cast<size_t>(
      std::ranges::count_if(rows, [](const Row& row) { return row.cells.size() > 1; }));
}

// Programs that quote TSV never leave a quote unpaired. Most write it without quoting.
bool has_stray_quote(std::string_view sample, bool is_whole, CsvDialect dialect) {
  if (!is_whole) sample = sample.substr(0, end_of_last_row(sample, dialect));
  for (CsvRow row; !sample.empty();) {
    row.read(sample, dialect);
    if (row.has_stray_quote()) return true;
  }
  return false;
}

// Without a header, quotes are text, unless they enclose every first cell or hold a row together.
bool needs_quoting(const std::vector<Row>& quoted, const std::vector<Row>& unquoted) {
  if (quoted.empty() || split_rows(quoted) < quoted.size()) return false;
  return split_rows(unquoted) < unquoted.size() ||
         std::ranges::all_of(quoted, [](const Row& row) { return row.text.starts_with('"'); });
}

// Whether every comma could be a decimal one, as in "0,5 l", or stand in a sentence.
bool commas_may_be_text(std::string_view row) {
  const auto is_digit = [&](size_t at) {
    return at < row.size() && row[at] >= '0' && row[at] <= '9';
  };
  for (size_t at = row.find(','); at != std::string_view::npos; at = row.find(',', at + 1)) {
    if (!row.substr(at + 1).starts_with(' ') && !(is_digit(at - 1) && is_digit(at + 1)))
      return false;
  }
  return true;
}

// How well a delimiter fits rows that have no header to go by.
size_t fit_of(const std::vector<Row>& rows, char delimiter) {
  const size_t fit = split_rows(rows) + regularity(rows);
  const bool beats_commas = delimiter != ',' && 2 * split_rows(rows) > rows.size() &&
                            std::ranges::all_of(rows, commas_may_be_text, &Row::text);
  return beats_commas ? fit + (2 * rows.size()) : fit;
}

}  // namespace

TableOpening examine_table(std::string_view sample, bool is_whole, InputFormat format,
                           const FieldPlan& plan, std::optional<bool> has_header) {
  const bool is_tsv = format == InputFormat::kTsv;
  // Quoted cells may hold line feeds where rows end in carriage returns, so the first row decides.
  const size_t second_line = sample.find_first_not_of('\r', sample.find_first_of("\r\n"));
  const char line_end = line_end_of(
      is_tsv || second_line == std::string_view::npos ? sample : sample.substr(0, second_line + 1));
  const bool has_tabs = is_tsv && sample.find('\t') != std::string_view::npos;
  TableOpening best;
  std::optional<std::tuple<Names, size_t, size_t>> best_score;
  for (const char delimiter : std::string_view(has_tabs ? "\t" : is_tsv ? "\t,;|" : ",;\t|")) {
    TableOpening table{.dialect = {delimiter, line_end, true}};
    if (is_tsv && delimiter == '\t')
      table.dialect.quoting = !has_stray_quote(sample, is_whole, table.dialect);
    table.rows = opening_rows(sample, is_whole, table.dialect);
    const Names names = has_header == false ? Names::kNone : find_header(table, plan);
    if (!table.header && has_header == true && !table.rows.empty()) table.header = 0;
    // Among equals the first wins.
    const size_t named = names == Names::kNone ? 0 : table.rows[*table.header].filled;
    if (is_tsv && delimiter != '\t' && named < 2) continue;  // Only a header can overrule the name.
    const std::tuple score(names, named, named > 0 ? 0 : fit_of(table.rows, delimiter));
    if (!best_score || score > *best_score) {
      best = std::move(table);
      best_score = score;
    }
  }
  if (is_tsv && !best.header && best.dialect.quoting) {
    std::vector<Row> unquoted = opening_rows(sample, is_whole, {'\t', line_end, false});
    best.dialect.quoting = needs_quoting(best.rows, unquoted);
    if (unquoted.size() != best.rows.size()) best.doubted_header.reset();
    if (!best.dialect.quoting) best.rows = std::move(unquoted);
  }
  return best;
}

}  // namespace thresher
