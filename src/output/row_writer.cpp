#include "output/row_writer.h"

#include <fmt/compile.h>

#include "base/encoding.h"
#include "formats/avro_writer.h"
#include "formats/text_encoding.h"
#include "output/decimals.h"
#include "output/escape.h"

namespace thresher {
namespace {

constexpr size_t kLongestNumber = 32;

std::string prefix_of(const RowLayout& layout, size_t column) {
  const bool first = column == 0;
  switch (layout.format) {
    case RowFormat::kJsonLines:
    case RowFormat::kJson: {
      // Every row of an array starts with a comma, and the sink drops the first.
      const std::string_view open = layout.format == RowFormat::kJson ? ",\n{" : "{";
      return fmt::format("{}\"{}\":", first ? open : ",", layout.columns[column].name);
    }
    case RowFormat::kAvro:
    case RowFormat::kSequenceFile:
      if (first) return std::string(sizeof(uint32_t), '\0');
      return layout.format == RowFormat::kSequenceFile && column > 1 ? "\t" : "";
    case RowFormat::kCsv:
      return first ? "" : ",";
    case RowFormat::kSpaced:
      return first ? "" : " ";
    default:
      return first ? "" : "\t";
  }
}

std::string_view row_end_of(RowFormat format) {
  if (has_sized_rows(format)) return "";
  if (format == RowFormat::kJson) return "}";
  return format == RowFormat::kJsonLines ? "}\n" : "\n";
}

}  // namespace

RowWriter::RowWriter(const RowLayout& layout, Bytes& out)
    : format_(layout.format), row_end_(row_end_of(format_)), out_(out) {
  for (size_t column = 0; column < layout.columns.size(); ++column) {
    prefixes_.push_back(prefix_of(layout, column));
  }
}

inline void RowWriter::begin_cell() {
  if (column_ == 0) row_begin_ = out_.size();
  const std::string& prefix = prefixes_[column_];
  if (prefix.size() == 1) {
    out_.push_back(prefix[0]);
  } else {
    out_.append(prefix);
  }
}

inline RowWriter& RowWriter::end_cell() {
  if (++column_ < prefixes_.size()) return *this;
  column_ = 0;
  for (const char byte : row_end_) out_.push_back(byte);
  if (has_sized_rows(format_)) {
    store(&out_[row_begin_], static_cast<uint32_t>(out_.size() - row_begin_ - sizeof(uint32_t)));
  }
  return *this;
}

void RowWriter::put_text(Bytes& out, size_t column, std::string_view value) const {
  if (is_json(format_)) {
    put_json_string(out, value);
  } else if (format_ == RowFormat::kCsv) {
    put_csv_text(out, value);
  } else if (format_ == RowFormat::kTable) {
    put_display_text(out, value);
  } else if (format_ == RowFormat::kAvro) {
    if (!is_utf8(value)) throw Error("'{}' is not UTF-8, which Avro requires; write TSV", value);
    put_avro_string(out, value);
  } else if (format_ == RowFormat::kSequenceFile && column == 0) {
    put_string(out, value);
  } else if (format_ == RowFormat::kSequenceFile && prefixes_.size() == 2) {
    out.append(value);
  } else {
    put_tsv_text(out, value);
  }
}

RowWriter& RowWriter::text(std::string_view value) {
  begin_cell();
  put_text(out_, column_, value);
  return end_cell();
}

std::string_view RowWriter::encode(size_t column, std::string_view value) {
  cell_.clear();
  put_text(cell_, column, value);
  return view(cell_);
}

RowWriter& RowWriter::encoded(std::string_view cell) {
  begin_cell();
  out_.append(cell);
  return end_cell();
}

RowWriter& RowWriter::integer(uint64_t value) {
  if (format_ == RowFormat::kSequenceFile && column_ == 0) return text(std::to_string(value));
  begin_cell();
  if (format_ == RowFormat::kAvro) {
    put_avro_long(out_, static_cast<int64_t>(value));
  } else {
    put_decimal(out_, value);
  }
  return end_cell();
}

RowWriter& RowWriter::real(double value) {
  begin_cell();
  if (format_ == RowFormat::kAvro) {
    put_fixed(out_, value);
  } else if (format_ == RowFormat::kTable) {
    out_.truncate(fmt::format_to(out_.extend(kLongestNumber), "{:#.6g}", value));
  } else {
    out_.truncate(fmt::format_to(out_.extend(kLongestNumber), FMT_COMPILE("{}"), value));
  }
  return end_cell();
}

RowWriter& RowWriter::integers(std::span<const uint32_t> values) {
  begin_cell();
  if (format_ == RowFormat::kAvro) {
    if (!values.empty()) put_avro_long(out_, static_cast<int64_t>(values.size()));
    for (const uint32_t value : values) put_avro_long(out_, value);
    put_avro_long(out_, 0);
    return end_cell();
  }
  if (is_json(format_)) out_.push_back('[');
  for (size_t index = 0; index < values.size(); ++index) {
    // In CSV, "1,234" would be one number to a spreadsheet.
    if (index != 0) out_.push_back(format_ == RowFormat::kCsv ? ' ' : ',');
    put_decimal(out_, values[index]);
  }
  if (is_json(format_)) out_.push_back(']');
  return end_cell();
}

}  // namespace thresher
