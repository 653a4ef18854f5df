#include "input/table_layout.h"

#include <algorithm>
#include <array>
#include <set>

#include "formats/ascii.h"
#include "formats/byte_scan.h"
#include "formats/faults.h"
#include "formats/text_encoding.h"
#include "input/batch_builder.h"
#include "input/list_layout.h"
#include "input/table_opening.h"

namespace thresher {
namespace {

using Row = TableOpening::Row;
// By slot of the plan, the position of its column.
using Positions = std::vector<std::optional<size_t>>;

constexpr size_t kMostListed = 40;

constexpr auto kDelimiters = std::to_array<Named<char>>({
    {"commas", ','},
    {"semicolons", ';'},
    {"tabs", '\t'},
    {"vertical bars", '|'},
});

std::vector<std::string> listed(const Row& row) {
  std::vector<std::string> names;
  for (const std::string& cell : row.cells) {
    if (!cell.empty() && names.size() < kMostListed) names.push_back(excerpt(cell));
  }
  return names;
}

class LayoutFinder {
 public:
  LayoutFinder(std::string_view sample, bool is_whole, const InputFile& file, ReadContext& context)
      : sample_(sample),
        is_whole_(is_whole),
        file_(file),
        options_(context.options),
        plan_(context.plan),
        log_(context.log),
        table_(examine_table(sample, is_whole, file.format, plan_, options_.header)),
        positions_(plan_.slots().size()) {}

  TableLayout find() {
    layout_.dialect = table_.dialect;
    layout_.doubts_quotes = file_.format == InputFormat::kTsv && table_.dialect.delimiter == '\t' &&
                            sample_.find("\t\"") == std::string_view::npos &&
                            sample_.find("\n\"") == std::string_view::npos;
    layout_.holds_codes = options_.rows_are_lists;
    if (table_.rows.empty() && is_whole_) return layout_;
    if (table_.rows.empty()) throw DamagedData("the table opens with too many blank rows");
    if (table_.header) {
      use_header(table_.rows[*table_.header]);
    } else if (options_.rows_are_lists && options_.text_fields.empty()) {
      use_lists();
    } else {
      use_numbers();
    }
    if (!layout_.rows_are_lists) add_columns();
    if (!table_.header && !options_.header && plan_.needs_label()) refuse_unknown_header();
    if (!table_.header && plan_.needs_label()) refuse_swapped_columns();
    if (file_.format == InputFormat::kCsv || table_.dialect.delimiter != '\t') {
      log_.add_detail(file_.format, std::string(name_of(kDelimiters, table_.dialect.delimiter)));
    }
    log_.add_detail(file_.format, table_.header ? fmt::format("header on line {}", first_row().line)
                                                : "no header");
    return layout_;
  }

 private:
  const Row& first_row() const { return table_.rows[table_.header.value_or(0)]; }
  std::optional<size_t>& position_of(Role role) { return positions_[plan_.slot_of(role)]; }

  void use_lists() {
    // In a table of one column, a title looks like any other row.
    if (table_.doubted_header && table_.rows[*table_.doubted_header].filled == 1) {
      throw DamagedData(
          "line {} may be the header, but the rows above it look like data; remove them, or give "
          "--header no if they are",
          table_.rows[*table_.doubted_header].line);
    }
    // Excel's hint at the delimiter.
    if (table_.rows.size() > 1 && first_row().filled == 1 && first_row().cells[0] == "sep=") {
      layout_.data_offset = first_row().end;
      layout_.data_line = first_row().next_line;
      table_.rows.erase(table_.rows.begin());
    }
    require_lists(table_, options_);
    layout_.rows_are_lists = true;
  }

  void use_header(const Row& header) {
    if (!is_whole_ && header.end == sample_.size() && !sample_.ends_with(table_.dialect.line_end)) {
      throw DamagedData("the header is over the limit of 1 MiB; leave out the columns not needed");
    }
    layout_.data_offset = header.end;
    layout_.data_line = header.next_line;
    if (header.filled > 1) layout_.header = header.text;
    layout_.width = header.cells.size();
    std::vector<uint32_t> best_ranks(positions_.size(), UINT32_MAX);
    Positions rivals(positions_.size());
    for (size_t position = 0; position < header.cells.size(); ++position) {
      for (const auto [slot, rank] : plan_.match(header.cells[position], position + 1).matches) {
        if (rank == best_ranks[slot]) rivals[slot] = position;
        if (rank >= best_ranks[slot]) continue;
        best_ranks[slot] = rank;
        positions_[slot] = position;
        rivals[slot].reset();
      }
    }
    for (uint32_t slot = 0; slot < rivals.size(); ++slot) {
      const FieldSlot& wanted = plan_.slots()[slot];
      if (!rivals[slot] || (!wanted.is_body && !is_needed(slot))) continue;
      throw DamagedData("columns {} and {} are both named \"{}\"; give {} the number of one",
                        positions_[slot].value_or(0) + 1, *rivals[slot] + 1,
                        excerpt(header.cells[*rivals[slot]]), wanted.names.option);
    }
  }

  // Columns that the user did not number are the label and then the text, as far as that is safe.
  void use_numbers() {
    const bool is_tsv = file_.format == InputFormat::kTsv;
    const auto width_of = [](const Row& row) { return row.cells.size(); };
    const auto [narrowest, widest] = std::ranges::minmax(table_.rows, {}, width_of);
    for (uint32_t slot = 0; slot < positions_.size(); ++slot) {
      const FieldSlot& wanted = plan_.slots()[slot];
      const size_t column = wanted.requested ? column_number(wanted.names.usual.front()) : 0;
      if (column > 0 && column <= width_of(widest)) positions_[slot] = column - 1;
    }
    const bool has_defaults = is_tsv || options_.header == false;
    if (has_defaults && options_.label_field.empty()) {
      const bool nothing_named = options_.text_fields.empty() && options_.id_field.empty();
      const auto has_tab = [&](const Row& row) { return width_of(row) > 1; };
      // In a list of plain messages, a few may hold a tab.
      const bool has_two =
          2 * std::ranges::count_if(table_.rows, has_tab) >= std::ssize(table_.rows);
      if (has_two && (nothing_named || plan_.needs_label())) claim_free_column(Role::kLabel);
    }
    if (has_defaults && options_.text_fields.empty()) claim_free_column(Role::kText);

    layout_.last_takes_rest = is_tsv && !table_.dialect.quoting;
    layout_.width = std::ranges::max(positions_).value_or(0) + 1;
    if (!layout_.last_takes_rest) {
      layout_.width = std::max(layout_.width, width_of(first_row()));
    } else if (!options_.text_fields.empty()) {
      layout_.width = std::max(layout_.width, width_of(narrowest));
    }
  }

  // A header in other words, such as "v1, v2", would become a label with one message. It is a short
  // first row whose label never returns, where the others do.
  void refuse_unknown_header() {
    constexpr size_t kLongestName = 24;
    const size_t column = position_of(Role::kLabel).value_or(0);
    const Row& first = first_row();
    const auto is_name = [](const std::string& cell) {
      return cell.size() <= kLongestName && std::ranges::count(cell, ' ') < 2;
    };
    if (column >= first.cells.size() || !std::ranges::all_of(first.cells, is_name)) return;
    std::set<std::string, std::less<>> labels;
    size_t rows = 0;
    size_t length = 0;
    CsvRow row;
    for (std::string_view rest = sample_.substr(first.end); !rest.empty();) {
      row.read(rest, table_.dialect);
      if (column >= row.cells().size() || row.is_blank()) continue;
      labels.emplace(trimmed(row.cells()[column]));
      ++rows;
      length += row.text().size();
    }
    if (labels.size() < 2 || 2 * labels.size() > rows || labels.contains(first.cells[column]) ||
        4 * length < 5 * rows * first.text.size()) {
      return;
    }
    throw DamagedData(
        "line {} ({}) looks like a header or title, but has no usual names. Remove it, or give "
        "--header yes with {} and {}; if it is a message, give --header no",
        first.line, comma_list(listed(first)), options_.label_names.option,
        options_.text_names.option);
  }

  // In a long table, labels that never return give away text<TAB>label. A short one is judged here:
  // labels are shorter than texts, and either repeat more or are single words beside phrases.
  void refuse_swapped_columns() const {
    constexpr size_t kLongTable = 20;
    if (!is_whole_ || table_.rows.size() >= kLongTable || !options_.label_field.empty() ||
        !options_.text_fields.empty() || !options_.id_field.empty()) {
      return;
    }
    struct Column {
      std::set<std::string_view> values;
      size_t bytes = 0;
      size_t phrases = 0;
    };
    std::array<Column, 2> columns;
    for (const Row& row : table_.rows) {
      if (row.cells.size() != columns.size() || row.filled != columns.size()) return;
      for (size_t position = 0; position < columns.size(); ++position) {
        const std::string& cell = row.cells[position];
        columns[position].values.insert(cell);
        columns[position].bytes += cell.size();
        columns[position].phrases += static_cast<size_t>(cell.find(' ') != std::string::npos);
      }
    }
    const auto& [labels, texts] = columns;
    if (labels.bytes <= texts.bytes || labels.values.size() < texts.values.size()) return;
    const bool phrases = 2 * labels.phrases > table_.rows.size() && texts.phrases == 0;
    if (labels.values.size() == texts.values.size() && !phrases) return;
    throw DamagedData(
        "the columns look like text and then label ({}); give {} 2, or if the label does come "
        "first, {} 1",
        comma_list(listed(first_row())), options_.label_names.option, options_.label_names.option);
  }

  void claim_free_column(Role role) {
    size_t position = 0;
    while (std::ranges::count(positions_, position) > 0) ++position;
    position_of(role) = position;
  }

  bool is_needed(uint32_t slot) const {
    const FieldSlot& wanted = plan_.slots()[slot];
    return wanted.requested || (wanted.role == Role::kLabel && plan_.needs_label()) ||
           (wanted.role == Role::kId && options_.rows_are_lists);
  }

  void add_columns() {
    bool has_body = false;
    for (uint32_t slot = 0; slot < positions_.size(); ++slot) {
      has_body |= positions_[slot] && plan_.slots()[slot].is_body;
    }
    if (!has_body) refuse(options_.text_fields.empty() ? plan_.slot_of(Role::kText) : 0);
    for (uint32_t slot = 0; slot < positions_.size(); ++slot) {
      const FieldSlot& wanted = plan_.slots()[slot];
      const std::optional<size_t> position = positions_[slot];
      const bool may_lack =
          options_.cells_are_lists && wanted.role == Role::kId && !wanted.requested;
      if (!position && is_needed(slot) && !may_lack) refuse(slot);
      if (!position) continue;
      layout_.columns.push_back({*position, wanted.role, wanted.is_body || is_needed(slot)});
      const bool has_name = table_.header && !first_row().cells[*position].empty();
      log_.add_field(slot, has_name ? excerpt(first_row().cells[*position])
                                    : fmt::format("column {}", *position + 1));
    }
  }

  [[noreturn]] void refuse(uint32_t slot) const {
    std::string message = plan_.missing(slot, listed(first_row()));
    if (!table_.header && table_.doubted_header) {
      message += fmt::format(
          ". Line {} may be the header, but the rows above it look like data; "
          "remove them if they are not",
          table_.rows[*table_.doubted_header].line);
    } else if (!table_.header) {
      message +=
          ". No header was found, so give a name from the first row or a column number, "
          "and see --header";
    }
    // Names cannot match in the wrong encoding, so that comes first.
    const std::string_view lines = sample_.substr(0, end_of_last(sample_, table_.dialect.line_end));
    if (const size_t valid = utf8_prefix_size(lines); valid < lines.size()) {
      message = fmt::format("line {}: {}. Also, {}",
                            count_byte(lines.substr(0, valid), table_.dialect.line_end) + 1,
                            encoding_fault(options_, lines[valid]), message);
    }
    throw DamagedData(message);
  }

  std::string_view sample_;
  bool is_whole_;
  const InputFile& file_;
  const InputOptions& options_;
  const FieldPlan& plan_;
  ReadLog& log_;
  TableOpening table_;
  Positions positions_;
  TableLayout layout_;
};

}  // namespace

TableLayout find_layout(std::string_view sample, bool is_whole, const InputFile& file,
                        ReadContext& context) {
  return LayoutFinder(sample, is_whole, file, context).find();
}

}  // namespace thresher
