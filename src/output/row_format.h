#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/names.h"

namespace thresher {

enum class RowFormat : uint8_t {
  kTable,
  kTsv,
  kCsv,
  kJsonLines,
  kJson,  // One array.
  kAvro,
  kSequenceFile,  // The first column is the key, and the others, joined by tabs, the value.
  kSpaced,        // TSV with spaces for tabs, as Matrix Market and TREC files have.
};
inline constexpr auto kRowFormats = std::to_array<Named<RowFormat>>({
    {"table", RowFormat::kTable},
    {"tsv", RowFormat::kTsv},
    {"csv", RowFormat::kCsv},
    {"jsonl", RowFormat::kJsonLines},
    {"json", RowFormat::kJson},
    {"avro", RowFormat::kAvro},
    {"seqfile", RowFormat::kSequenceFile},
});

constexpr bool is_json(RowFormat format) {
  return format == RowFormat::kJsonLines || format == RowFormat::kJson;
}

enum class ColumnType : uint8_t { kText, kInteger, kReal, kIntegers };

struct Column {
  std::string_view name;
  ColumnType type = ColumnType::kText;
};

// Rows take two steps to a file: tasks encode them in parallel with a RowWriter, and one RowSink
// adds whatever depends on their place.
struct RowLayout {
  RowFormat format;
  std::vector<Column> columns;
  bool header = true;
};

}  // namespace thresher
