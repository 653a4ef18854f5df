#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv.h"
#include "input/reader.h"

namespace thresher {

// How the rows of one CSV or TSV file become records.
struct TableLayout {
  struct Column {
    size_t position;  // From 0.
    Role role;
    bool is_needed;  // A row that ends before it cannot be read.
  };

  CsvDialect dialect;
  size_t data_offset = 0;  // Past any title and header.
  uint64_t data_line = 1;
  std::string header;  // As written, if it has several names. Files that were joined repeat it.
  size_t width = 0;
  std::vector<Column> columns;
  bool rows_are_lists = false;  // Every cell is a text, and there are no columns.
  // TSV whose opening has no quoted cell, so that it may be written without quoting.
  bool doubts_quotes = false;
  bool holds_codes = false;      // Cells are compared, so a rounded number cannot be read.
  bool last_takes_rest = false;  // Further delimiters belong to the last column.
};

// Decides from `sample`, the start of the file and with `is_whole` all of it, and tells the
// context's log. Throws DamagedData if a column that is needed is missing or ambiguous.
TableLayout find_layout(std::string_view sample, bool is_whole, const InputFile& file,
                        ReadContext& context);

}  // namespace thresher
