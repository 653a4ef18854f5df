#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "input/input_format.h"

namespace thresher {

// What names a file that is one document.
enum class FileIds : uint8_t { kPath, kBaseName };
inline constexpr auto kFileIds = std::to_array<Named<FileIds>>({
    {"path", FileIds::kPath},
    {"basename", FileIds::kBaseName},
});

// Where a record's label comes from.
enum class LabelSource : uint8_t { kNone, kField, kFolder, kFile };

// How a job finds one of its fields, and what its messages call it. Names match in any letter case,
// with or without the spaces, hyphens and underscores inside them. A dot leads into nested fields.
struct FieldNames {
  std::string noun;                // "text"
  std::string option;              // "--text-field"
  std::vector<std::string> usual;  // For when the user names none. The first that exists is read.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.noun, self.option, self.usual);
  }
};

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
  // A table in a pipe is judged by the rows that came before it fell silent, so that they can be
  // answered at once.
  bool live = false;
  // A row of a table without a header is a list: each cell that is not empty is a field. A table
  // with a header must then have an id, by which the job gathers its rows into lists.
  bool rows_are_lists = false;
  bool cells_are_lists = false;  // The job cuts each cell into a list, so a row needs no id.
  FieldNames text_names = {
      "text", "--text-field", {"text", "contents", "content", "body", "message"}};
  FieldNames id_names = {"id", "--id-field", {"id", "_id", "_id.$oid", "filename"}};
  FieldNames label_names = {"label", "--label-field", {"label", "class", "category"}};

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.paths, self.format, self.header, self.encoding, self.text_fields, self.id_field,
            self.label_field, self.labels, self.file_ids, self.skip_errors, self.read_titles,
            self.require_utf8, self.named_text_is_lines, self.live, self.rows_are_lists,
            self.cells_are_lists, self.text_names, self.id_names, self.label_names);
  }
};

}  // namespace thresher
