#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

// What names a file that is one document.
enum class FileIds : uint8_t { kPath, kBaseName };
inline constexpr auto kFileIds = std::to_array<Named<FileIds>>({
    {"path", FileIds::kPath},
    {"basename", FileIds::kBaseName},
});

// Where a record's label comes from.
enum class LabelSource : uint8_t { kNone, kField, kFolder, kFile };

struct InputOptions {
  std::vector<std::string> paths;     // Files, folders, or "-".
  std::optional<InputFormat> format;  // Unset: by each file's extension.
  std::optional<bool> header;         // Unset: found from the opening rows.
  std::string encoding;               // Empty: UTF-8, or what a byte-order mark says.
  // Each field is a name or a column number from 1. Empty: the usual names.
  std::vector<std::string> text_fields;
  std::string id_field;
  std::string label_field;
  LabelSource labels = LabelSource::kNone;
  FileIds file_ids = FileIds::kPath;
  bool skip_errors = false;
  bool read_titles = true;           // `title` and `abstract` join the usual text field.
  bool require_utf8 = true;          // False for the tokenizers that work on bytes.
  bool named_text_is_lines = false;  // A text file named in `paths` holds a record a line.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.paths, self.format, self.header, self.encoding, self.text_fields, self.id_field,
            self.label_field, self.labels, self.file_ids, self.skip_errors, self.read_titles,
            self.require_utf8, self.named_text_is_lines);
  }
};

}  // namespace thresher
