#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "output/row_format.h"

namespace thresher {

// Encodes rows for a RowSink. Give each column its cell in turn; the last one ends the row.
class RowWriter {
 public:
  RowWriter(const RowLayout& layout, Bytes& out);

  RowWriter& text(std::string_view value);
  RowWriter& integer(uint64_t value);
  // In the fewest digits that read back as `value`; a table shows six.
  RowWriter& real(double value);
  RowWriter& integers(std::span<const uint32_t> values);

  // For a text that stands in many rows: its cell in `column`, valid until the next call.
  std::string_view encode(size_t column, std::string_view value);
  // Takes a cell from encode(), or in a JSON format any JSON value.
  RowWriter& encoded(std::string_view cell);

 private:
  void put_text(Bytes& out, size_t column, std::string_view value) const;
  void begin_cell();
  RowWriter& end_cell();

  RowFormat format_;
  std::vector<std::string> prefixes_;  // By column.
  std::string_view row_end_;
  Bytes& out_;
  size_t column_ = 0;
  size_t row_begin_ = 0;
  Bytes cell_;
};

// Avro and SequenceFile rows travel to their sink after their size, as a uint32_t.
constexpr bool has_sized_rows(RowFormat format) {
  return format == RowFormat::kAvro || format == RowFormat::kSequenceFile;
}

}  // namespace thresher
