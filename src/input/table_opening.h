#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv.h"
#include "input/field_plan.h"

namespace thresher {

// What the first rows of a table show: its dialect, and whether and where it has a header.
struct TableOpening {
  struct Row {
    std::vector<std::string> cells;  // Trimmed.
    std::string_view text;           // As written, in the sample.
    size_t filled;                   // The number that are not empty.
    uint64_t line;
    uint64_t next_line;
    size_t end;  // Its offset in the file.
  };

  CsvDialect dialect;
  std::vector<Row> rows;  // Without the blank ones.
  std::optional<size_t> header;
  // A row with a usual name that is not taken for the header, because rows of data precede it.
  std::optional<size_t> doubted_header;
};

// `sample` is the start of a CSV or TSV file, and with `is_whole` all of it.
TableOpening examine_table(std::string_view sample, bool is_whole, InputFormat format,
                           const FieldPlan& plan, std::optional<bool> has_header);

}  // namespace thresher
