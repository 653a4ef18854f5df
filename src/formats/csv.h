// Rows of delimited text. A quote opens a quoted cell only at the start of a cell, and only if a
// later quote closes it at the end of one. Any other quote is an ordinary character, so a stray one
// never swallows the rows after it.
#pragma once

#include <span>
#include <string_view>

#include "base/buffer.h"

namespace thresher {

struct CsvDialect {
  char delimiter = ',';
  char line_end = '\n';
  bool quoting = true;
};

// The end of the last whole row in `text`, which starts with a row and may go on; zero if none.
size_t end_of_last_row(std::string_view text, CsvDialect dialect);

// Splits one row after another in the same memory.
class CsvRow {
 public:
  // Reads the first row of `text`, which ends where a row does, and moves `text` past it.
  void read(std::string_view& text, CsvDialect dialect);

  // Without their quotes. There is at least one. Valid until the next read.
  std::span<const std::string_view> cells() const { return cells_; }
  // The row as written, without its line end.
  std::string_view text() const { return text_; }
  // The number of lines that it spans.
  size_t lines() const { return lines_; }
  // A cell starts with a quote that does not enclose it.
  bool has_stray_quote() const { return has_stray_quote_; }
  // It holds nothing but white space and delimiters. A lone "" is a row with one empty cell.
  bool is_blank() const;

 private:
  void undouble_quotes();

  Buffer<std::string_view> cells_;
  Buffer<size_t> doubled_;  // The cells that hold doubled quotes.
  Bytes undoubled_;
  std::string_view text_;
  size_t lines_ = 0;
  bool has_stray_quote_ = false;
};

}  // namespace thresher
