#include "input/list_layout.h"

#include <algorithm>
#include <set>

#include "formats/ascii.h"
#include "formats/faults.h"

namespace thresher {
namespace {

using Rows = std::span<const TableOpening::Row>;

// Chance explains a pattern in fewer rows than this.
constexpr size_t kFewRows = 3;
constexpr size_t kManyRows = 12;

// A number, a date, or a truth value: what a column holds more often than a list does.
bool is_figure(std::string_view cell) {
  const std::string word = to_lower(cell);
  if (word == "true" || word == "false" || word == "yes" || word == "no") return true;
  return !cell.empty() && cell.find_first_not_of("0123456789.,-/: ") == std::string_view::npos;
}

size_t figures_in(Rows rows, size_t column) {
  return static_cast<size_t>(
      std::ranges::count_if(rows, [&](const auto& row) { return is_figure(row.cells[column]); }));
}

std::set<std::string_view> values_in(Rows rows, size_t column) {
  std::set<std::string_view> values;
  for (const auto& row : rows) values.insert(row.cells[column]);
  return values;
}

// Whether a column of figures stands under a word, or beside a column of words.
bool has_typed_columns(Rows rows) {
  const Rows body = rows.subspan(1);
  bool figures = false;
  bool words = false;
  for (size_t column = 0; column < rows.front().cells.size(); ++column) {
    const size_t count = figures_in(body, column);
    if (count == body.size() && !is_figure(rows.front().cells[column])) return true;
    figures |= count == body.size();
    words |= count == 0;
  }
  return figures && words;
}

// Whether the first column names groups of rows that differ, with values of its own.
bool has_key_column(Rows rows) {
  const std::set<std::string_view> keys = values_in(rows, 0);
  std::set<std::vector<std::string>> distinct;
  size_t mixed = 0;
  for (const auto& row : rows) {
    distinct.insert(row.cells);
    mixed += keys.contains(row.cells[1]) ? 1 : 0;
  }
  return keys.size() > 1 && 4 * keys.size() <= 3 * distinct.size() && 2 * mixed < rows.size();
}

// Whether the first row reads "Item 1, Item 2" and so on.
bool has_numbered_header(Rows rows) {
  const std::vector<std::string>& cells = rows.front().cells;
  if (cells.size() < 2 || cells.back().size() < 3) return false;
  const auto stem = [](std::string_view cell) {
    return cell.substr(0, cell.find_last_not_of("0123456789") + 1);
  };
  const std::string_view name = stem(cells.back());
  const auto is_alike = [&](const std::string& cell) { return stem(cell) == name; };
  return !name.empty() && std::ranges::all_of(std::span(cells).subspan(1), is_alike) &&
         std::ranges::none_of(rows.subspan(1), [&](const auto& row) {
           return std::ranges::any_of(row.cells, is_alike);
         });
}

bool has_columns(Rows rows) {
  if (rows.size() < kFewRows) return false;
  if (has_numbered_header(rows)) return true;
  const size_t width = rows.back().cells.size();
  // A title may stand above the table.
  while (rows.size() > kManyRows && rows.front().filled == 1) rows = rows.subspan(1);
  const auto is_full = [&](const auto& row) {
    return row.cells.size() == width && !row.cells.front().empty() && row.filled > width / 2;
  };
  if (width < 2 || !std::ranges::all_of(rows, is_full)) return false;
  const bool always_two = width == 2 && rows.size() >= kManyRows && values_in(rows, 0).size() > 2;
  return always_two || has_typed_columns(rows) || has_key_column(rows);
}

}  // namespace

InputFormat format_of_lists(const InputFile& file, std::string_view opening) {
  size_t lines = 0;
  size_t json = 0;
  size_t delimited = 0;
  for (std::string_view rest = opening; !rest.empty();) {
    const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string_view line = trimmed(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (line.empty()) continue;
    if (lines++ == 0 && (line == "[" || line == "{" || line.starts_with("[{"))) {
      return InputFormat::kJson;
    }
    if (line.find_first_of(",;") != std::string_view::npos) ++delimited;
    if (line.starts_with("{\"") || line.starts_with("{ ") ||
        (line.starts_with('[') && line.ends_with(']')))
      ++json;
  }
  // A live pipe may have shown nothing yet, and JSON is the one format that cannot be misread.
  if (2 * json >= lines || (json > 0 && lines < kManyRows)) return InputFormat::kJsonLines;
  const std::string name = to_lower(base_name(file.path));
  const bool is_dat = name.ends_with(".dat") || name.find(".dat.") != std::string::npos;
  if (is_dat && 2 * delimited <= lines) return InputFormat::kLines;
  const bool is_delimited = opening.find_first_of(",;\t") != std::string_view::npos;
  return is_delimited ? InputFormat::kCsv : InputFormat::kLines;
}

void require_lists(const TableOpening& table, const InputOptions& options) {
  if (options.header == false || !has_columns(table.rows)) return;
  std::vector<std::string> cells;
  for (const std::string& cell : table.rows.front().cells) {
    if (cells.size() < kManyRows) cells.push_back(excerpt(cell));
  }
  throw DamagedData(
      "the layout is unclear: the table seems to have columns, but no usual names (line {0} has: "
      "{1}). If each row is one {2}, give {3} and {4} the names or numbers of their columns. If "
      "each row is a whole {5} and there is no header, give --header no",
      table.rows.front().line, comma_list(cells), options.text_names.noun, options.id_names.option,
      options.text_names.option, options.id_names.noun);
}

}  // namespace thresher
