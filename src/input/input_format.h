#pragma once

#include <array>
#include <cstdint>

#include "base/names.h"

namespace thresher {

enum class InputFormat : uint8_t {
  kText,
  kLines,
  kJsonLines,
  kJson,
  kCsv,
  kTsv,
  kAvro,
  kSequenceFile,
  kHtml,
};
inline constexpr auto kInputFormats = std::to_array<Named<InputFormat>>({
    {"text", InputFormat::kText},
    {"lines", InputFormat::kLines},
    {"jsonl", InputFormat::kJsonLines},
    {"json", InputFormat::kJson},
    {"csv", InputFormat::kCsv},
    {"tsv", InputFormat::kTsv},
    {"avro", InputFormat::kAvro},
    {"seqfile", InputFormat::kSequenceFile},
    {"html", InputFormat::kHtml},
});

// A file is one document.
constexpr bool is_document(InputFormat format) {
  return format == InputFormat::kText || format == InputFormat::kHtml;
}

constexpr bool is_binary(InputFormat format) {
  return format == InputFormat::kAvro || format == InputFormat::kSequenceFile;
}

}  // namespace thresher
