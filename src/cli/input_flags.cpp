#include "cli/input_flags.h"

namespace thresher {

void declare_input(Flags& flags, InputOptions& input) {
  static constexpr std::array<Named<bool>, 2> kOnError = {{{"stop", false}, {"skip", true}}};
  flags.operands("INPUT", "Files, folders, or - for standard input", input.paths);
  flags.group("Input");
  flags.choice("--input-format", "Default: by extension; any other file is one document",
               kInputFormats, input.format);
  flags
      .add("--text-field", "FIELD", "The field with the text, by name or number; may be repeated",
           [&input](const std::string& field) { input.text_fields.push_back(field); })
      .repeats = true;
  flags.text("--id-field", "FIELD", "The field with the id", input.id_field);
  flags.yes_or_no("--header", "Whether a table has a header row", input.header);
  flags.yes_or_no("--titles", "Whether title and abstract are read with the text (default yes)",
                  input.read_titles);
  flags.choice("--file-ids", "What names a file that is one document (default path)", kFileIds,
               input.file_ids);
  flags.text("--encoding", "NAME", "Such as gb18030 or windows-1251 (default UTF-8)",
             input.encoding);
  flags.choice("--on-error", "What a record that cannot be read does (default stop)", kOnError,
               input.skip_errors);
}

}  // namespace thresher
