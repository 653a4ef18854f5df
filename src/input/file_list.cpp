#include "input/file_list.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/string_sorter.h"
#include "formats/ascii.h"

namespace thresher {
namespace {

constexpr auto kExtensions = std::to_array<Named<InputFormat>>({
    {".jsonl", InputFormat::kJsonLines},
    {".ndjson", InputFormat::kJsonLines},
    {".jsonlines", InputFormat::kJsonLines},
    {".json", InputFormat::kJson},
    {".csv", InputFormat::kCsv},
    {".tsv", InputFormat::kTsv},
    {".avro", InputFormat::kAvro},
    {".seq", InputFormat::kSequenceFile},
    {".seqfile", InputFormat::kSequenceFile},
    {".html", InputFormat::kHtml},
    {".htm", InputFormat::kHtml},
    {".xhtml", InputFormat::kHtml},
});

InputFormat format_of(std::string_view extension, InputFormat otherwise) {
  const auto* const found = std::ranges::find(kExtensions, extension, &Named<InputFormat>::name);
  return found == kExtensions.end() ? otherwise : found->value;
}

// Removes the last extension from `name`, and returns it in lower case.
std::string cut_extension(std::string_view& name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || dot == 0) return {};
  std::string extension = to_lower(name.substr(dot));
  name = name.substr(0, dot);
  return extension;
}

// The subfolder of the typed folder that holds the file, or else the folder that it is in.
std::string folder_label(const std::string& path, size_t folder_length, bool in_folder) {
  const size_t slash = path.find('/', folder_length);
  if (in_folder && slash != std::string::npos) {
    return path.substr(folder_length, slash - folder_length);
  }
  return std::filesystem::absolute(path).lexically_normal().parent_path().filename();
}

}  // namespace

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view InputFile::advice(const InputOptions& options) const {
  const bool may_be_stray =
      in_folder && !options.format && !is_document(format) && !is_binary(format);
  return may_be_stray ? "; --input-format text reads every file of a folder as plain text" : "";
}

std::string InputFile::place(uint64_t number) const {
  if (is_document(format)) return name();
  const bool has_lines = !is_binary(format) && format != InputFormat::kJson;
  return fmt::format("{}:{}{}", name(), has_lines ? "" : " record ", number);
}

FileList::FileList(const InputOptions& options, std::span<const std::string> outputs, ReadLog& log,
                   size_t threads)
    : options_(options), found_(find_files(options.paths, outputs, log, threads)) {
  if (options.file_ids == FileIds::kBaseName) refuse_equal_base_names();
}

FileList::FileList(const InputOptions& options, std::span<const StoredFile> stored)
    : options_(options) {
  for (const StoredFile& file : stored) {
    found_.paths.push_back(file.path);
    found_.entries.push_back({file.length(), file.folder_length, file.in_folder, false});
  }
  if (options.file_ids == FileIds::kBaseName) refuse_equal_base_names();
}

void FileList::refuse_equal_base_names() const {
  Buffer<std::string_view> names;
  for (size_t index = 0; index < size(); ++index) names.push_back(base_name(path(index)));
  StringSorter sorter;
  const std::span<const uint32_t> order = sorter.sort(names);
  for (size_t rank = 1; rank < order.size(); ++rank) {
    const size_t first = order[rank - 1];
    const size_t second = order[rank];
    if (names[first] == names[second] && is_document((*this)[first].format)) {
      throw Error("{} and {} have the same base name, which is their id here; rename one",
                  path(first), path(second));
    }
  }
}

InputFile FileList::operator[](size_t index) const {
  const FoundFiles::Entry& entry = found_.entries[index];
  InputFile file{.index = index,
                 .path = std::string(path(index)),
                 .size = stored_size(index),
                 .in_folder = entry.in_folder};
  std::string_view stem = base_name(file.path);
  std::string extension = cut_extension(stem);
  file.codec = codec_of_extension(extension);
  if (file.codec != Codec::kNone) extension = cut_extension(stem);

  const bool lines = file.path == "-" || (options_.named_text_is_lines && !file.in_folder);
  file.format = options_.format.value_or(
      format_of(extension, lines ? InputFormat::kLines : InputFormat::kText));
  // A line that must carry its own label is `label<TAB>text`.
  if (file.format == InputFormat::kLines && options_.labels == LabelSource::kField) {
    file.format = InputFormat::kTsv;
  }

  if (options_.labels == LabelSource::kFile) file.label = stem;
  if (options_.labels == LabelSource::kFolder) {
    file.label = folder_label(file.path, entry.folder_length, entry.in_folder);
  }
  return file;
}

std::optional<uint64_t> FileList::stored_size(size_t index) const {
  return found_.entries[index].is_pipe ? std::nullopt : std::optional(found_.entries[index].size);
}

bool FileList::may_expand(size_t index) const {
  std::string_view stem = base_name(path(index));
  const std::string extension = cut_extension(stem);
  return codec_of_extension(extension) != Codec::kNone ||
         is_binary(options_.format.value_or(format_of(extension, InputFormat::kText)));
}

std::optional<uint64_t> FileList::total_size() const {
  uint64_t total = 0;
  for (const FoundFiles::Entry& entry : found_.entries) {
    if (entry.is_pipe) return std::nullopt;
    total += entry.size;
  }
  return total;
}

}  // namespace thresher
