#include <algorithm>

#include "base/take_until.h"
#include "formats/ascii.h"
#include "formats/byte_scan.h"
#include "formats/text_encoding.h"
#include "input/decode_space.h"
#include "input/table_layout.h"

namespace thresher {
namespace {

constexpr size_t kSampleSize = 128 * kKiB;
constexpr size_t kLongestHeader = kMiB;

bool joins_whole_rows(const CsvRow& row, const TableLayout& layout) {
  for (std::string_view rest = row.text(); !rest.empty();) {
    if (count_byte(take_until(rest, layout.dialect.line_end), '\t') + 1 != layout.width)
      return false;
  }
  return layout.width > 1;
}

void check_shape(const CsvRow& row, const TableLayout& layout, InputFormat format) {
  if (row.has_stray_quote() && format == InputFormat::kCsv) {
    throw BadRecord(
        "a quoted cell is not closed where it ends; a quote inside one must be doubled, as \"\"");
  }
  if (row.lines() > 1 && layout.doubts_quotes && joins_whole_rows(row, layout)) {
    throw BadRecord(
        "quotes join {} lines that each look like a row; if the first quote is text, remove it",
        row.lines());
  }
  const std::span<const std::string_view> cells = row.cells();
  if (layout.rows_are_lists || layout.last_takes_rest || cells.size() <= layout.width) return;
  const auto is_filled = [](std::string_view cell) { return !trimmed(cell).empty(); };
  if (std::ranges::any_of(cells.subspan(layout.width), is_filled)) {
    throw BadRecord("the row has {} cells but the table has {}; quote a text that holds a {}",
                    cells.size(), layout.width, format == InputFormat::kTsv ? "tab" : "delimiter");
  }
}

bool repeats_header(const CsvRow& row, const TableLayout& layout) {
  std::string_view text = row.text();
  if (text.starts_with(kUtf8Mark.bytes)) text.remove_prefix(kUtf8Mark.bytes.size());
  return !text.empty() && text == layout.header;
}

// A spreadsheet saves a barcode or a long order number as 4.60123E+12, and so makes many into one.
void refuse_rounded(std::string_view cell) {
  if (cell.size() < 5 || cell[cell.size() - 3] != '+' || cell[cell.size() - 4] != 'E' ||
      cell.find_first_not_of("0123456789.,") != cell.size() - 4) [[likely]] {
    return;
  }
  throw BadRecord(
      "a spreadsheet has rounded a long number to {}; format its column as text, and export the "
      "original again",
      excerpt(cell));
}

void put_list(const CsvRow& row, BatchBuilder& batch) {
  batch.mark_list();
  for (const std::string_view cell : row.cells()) {
    const std::string_view item = trimmed(cell);
    refuse_rounded(item);
    if (!item.empty()) batch.put(Role::kText, item);
  }
}

void put_columns(const CsvRow& row, const TableLayout& layout, BatchBuilder& batch) {
  const std::span<const std::string_view> cells = row.cells();
  for (const auto [position, role, is_needed] : layout.columns) {
    if (position >= cells.size()) {
      if (!is_needed) continue;
      throw BadRecord("the row ends before column {}{}", position + 1,
                      layout.last_takes_rest ? "; columns are separated by tabs" : "");
    }
    std::string_view cell = cells[position];
    if (layout.last_takes_rest && position + 1 == layout.width) {
      cell = {cell.data(), row.text().data() + row.text().size()};
    }
    if (layout.holds_codes && is_needed) refuse_rounded(cell);
    batch.put(role, role == Role::kText ? cell : trimmed(cell));
  }
}

class TablePiece final : public FilePiece {
 public:
  TablePiece(std::shared_ptr<const TableLayout> layout, PooledBytes bytes, uint64_t first_line)
      : layout_(std::move(layout)),
        bytes_(std::move(bytes)),
        rest_(view(*bytes_)),
        line_(first_line) {}

  uint64_t size() const override { return bytes_->size(); }

  bool decode(const InputFile& file, DecodeSpace& space) override {
    BatchBuilder& batch = space.batch;
    for (CsvRow row; !rest_.empty() && !batch.full(); line_ += row.lines()) {
      row.read(rest_, layout_->dialect);
      if (row.is_blank() || repeats_header(row, *layout_)) continue;
      batch.add(file, line_, [&] {
        check_shape(row, *layout_, file.format);
        if (layout_->rows_are_lists) {
          put_list(row, batch);
          return;
        }
        put_columns(row, *layout_, batch);
      });
    }
    return rest_.empty();
  }

 private:
  std::shared_ptr<const TableLayout> layout_;
  PooledBytes bytes_;
  std::string_view rest_;
  uint64_t line_;
};

class TableReader final : public FormatReader {
 public:
  TableReader(StreamReader in, TableLayout layout)
      : in_(std::move(in)),
        layout_(std::make_shared<const TableLayout>(std::move(layout))),
        line_(layout_->data_line) {
    in_.consume(layout_->data_offset);
  }

  std::unique_ptr<FilePiece> next(size_t bytes) override {
    PooledBytes rows = in_.take_records(bytes, [&](std::string_view text, bool last) {
      return last ? text.size() : end_of_last_row(text, layout_->dialect);
    });
    if (rows->empty()) return nullptr;
    const uint64_t first_line = line_;
    line_ += count_byte(view(*rows), layout_->dialect.line_end);
    return std::make_unique<TablePiece>(layout_, std::move(rows), first_line);
  }

  std::optional<Seams> seams() override {
    if (layout_->dialect.quoting) return std::nullopt;  // A line may end inside a cell.
    return Seams{{layout_->dialect.line_end}, 1, in_, line_};
  }

 private:
  StreamReader in_;
  std::shared_ptr<const TableLayout> layout_;
  uint64_t line_;
};

}  // namespace

std::unique_ptr<FormatReader> read_table(StreamReader in, const InputFile& file,
                                         ReadContext& context) {
  const bool live = context.options.live;
  std::string_view sample = live ? in.peek_lines(kSampleSize) : in.peek(kSampleSize);
  // A pipe may open with blank lines, which say nothing about the table.
  while (trimmed(sample).empty() && !in.ended() && sample.size() < kSampleSize) {
    in.peek(sample.size() + 1);
    sample = in.peek_lines(kSampleSize);
  }
  // A header may be longer than the sample.
  size_t size = kSampleSize;
  while (sample.size() >= size && size < kLongestHeader &&
         sample.find_first_of("\r\n") >= sample.size() - 1) {
    sample = in.peek(size *= 2);
  }
  TableLayout layout = find_layout(sample, in.ended() && sample.size() < size, file, context);
  return std::make_unique<TableReader>(std::move(in), std::move(layout));
}

}  // namespace thresher
