#include "input/file_list.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <numeric>

#include "base/error.h"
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

// Drops "." and doubled slashes, and ".." where no symbolic link makes that another file.
std::string normalised(const std::string& path) {
  std::string normal = std::filesystem::path(path).lexically_normal();
  std::error_code ignored;
  const bool same =
      path.find("..") == std::string::npos || std::filesystem::equivalent(path, normal, ignored);
  return same && normal != "-" ? normal : path;
}

// The subfolder of the typed folder that holds the file, or else the folder that it is in.
std::string folder_label(const std::string& path, size_t folder_length, bool in_folder) {
  const size_t slash = path.find('/', folder_length);
  if (in_folder && slash != std::string::npos) {
    return path.substr(folder_length, slash - folder_length);
  }
  return std::filesystem::absolute(path).lexically_normal().parent_path().filename();
}

// The numbers below `count`, in byte order of the strings that `get` gives for them.
template <class Get>
Buffer<size_t> sorted_order(size_t count, Get get) {
  Buffer<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) { return std::pair(get(index), index); });
  return order;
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

class FileList::Walker {
 public:
  Walker(FileList& list, std::span<const std::string> outputs, ReadLog& log)
      : list_(list), log_(log) {
    struct stat status{};
    const auto add_output = [&] {
      if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))
        outputs_.emplace_back(status.st_dev, status.st_ino);
    };
    if (fstat(STDOUT_FILENO, &status) == 0) add_output();
    for (const std::string& output : outputs) {
      if (stat(output.c_str(), &status) == 0) add_output();
    }
  }

  void add(const std::string& typed) {
    struct stat status{};
    if ((typed == "-" ? fstat(STDIN_FILENO, &status) : stat(typed.c_str(), &status)) != 0) {
      throw_system_error("open", typed);
    }
    std::string path = normalised(typed);
    refuse_output(path, status);
    if (S_ISDIR(status.st_mode) && typed != "-") {
      if (!path.ends_with('/')) path += '/';
      if (path == "./") path.clear();
      folder_length_ = static_cast<uint32_t>(path.size());
      walk(path);
    } else {
      const bool is_pipe = !S_ISREG(status.st_mode) || typed == "-";
      list_.paths_.push_back(path);
      list_.entries_.push_back({static_cast<uint64_t>(status.st_size), 0, false, is_pipe});
    }
  }

 private:
  // The entries of one folder. The names of subfolders end in a slash, so that they sort as the
  // paths inside them do.
  struct Listing {
    StringList names;
    Buffer<uint64_t> sizes;
  };

  void refuse_output(std::string_view path, const struct stat& status) const {
    if (std::ranges::count(outputs_, std::pair(status.st_dev, status.st_ino)) > 0) {
      throw Error("{}: this is both an input and an output; write the output elsewhere", path);
    }
  }

  void list_entry(int descriptor, const std::string& path, const char* name, Listing& listing) {
    struct stat status{};
    if (fstatat(descriptor, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      throw_system_error("open", path);
    }
    // Links to folders are not followed: they repeat files, and may form a loop.
    const bool is_folder = S_ISDIR(status.st_mode);
    const bool is_broken = S_ISLNK(status.st_mode) && fstatat(descriptor, name, &status, 0) != 0;
    if (!is_folder && (is_broken || !S_ISREG(status.st_mode))) {
      log_.pass_over(PassedOver::kSpecial, path);
      return;
    }
    refuse_output(path, status);
    listing.names.push_back(is_folder ? std::string(name) + '/' : name);
    listing.sizes.push_back(static_cast<uint64_t>(status.st_size));
  }

  Listing list(const std::string& folder) {
    const char* const location = folder.empty() ? "." : folder.c_str();
    const auto close = [](DIR* open) { closedir(open); };
    const std::unique_ptr<DIR, decltype(close)> entries(opendir(location));
    if (!entries) throw_system_error("open", location);
    Listing listing;
    while (true) {
      errno = 0;
      const dirent* const entry = readdir(entries.get());  // NOLINT(concurrency-mt-unsafe)
      if (entry == nullptr && errno != 0) throw_system_error("read", location);
      if (entry == nullptr) return listing;
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      const std::string path = folder + entry->d_name;
      if (name.starts_with('.')) {
        log_.pass_over(PassedOver::kHidden, path);
      } else if (name == "_SUCCESS" || name == "_temporary") {
        log_.pass_over(PassedOver::kHadoop, path);
      } else {
        list_entry(dirfd(entries.get()), path, entry->d_name, listing);
      }
    }
  }

  // `folder` is empty or ends in a slash.
  void walk(const std::string& folder) {
    const Listing listing = list(folder);
    const auto name_at = [&](size_t index) { return listing.names[index]; };
    for (const size_t index : sorted_order(listing.names.size(), name_at)) {
      const std::string path = folder + std::string(name_at(index));
      if (path.ends_with('/')) {
        walk(path);
      } else {
        list_.paths_.push_back(path == "-" ? "./-" : path);
        list_.entries_.push_back({listing.sizes[index], path == "-" ? 2 : folder_length_, true});
      }
    }
  }

  FileList& list_;
  ReadLog& log_;
  std::vector<std::pair<dev_t, ino_t>> outputs_;
  uint32_t folder_length_ = 0;
};

FileList::FileList(const InputOptions& options, std::span<const std::string> outputs, ReadLog& log)
    : options_(options) {
  Walker walker(*this, outputs, log);
  for (const std::string& path : options.paths) walker.add(path);
  if (options.file_ids == FileIds::kBaseName) refuse_equal_base_names();
}

void FileList::refuse_equal_base_names() const {
  const auto name_at = [&](size_t index) { return base_name(paths_[index]); };
  const Buffer<size_t> order = sorted_order(size(), name_at);
  for (size_t rank = 1; rank < order.size(); ++rank) {
    const size_t first = order[rank - 1];
    const size_t second = order[rank];
    if (name_at(first) == name_at(second) && is_document((*this)[first].format)) {
      throw Error("{} and {} have the same base name, which is their id here; rename one",
                  paths_[first], paths_[second]);
    }
  }
}

InputFile FileList::operator[](size_t index) const {
  const Entry& entry = entries_[index];
  InputFile file{.index = index,
                 .path = std::string(paths_[index]),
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
  return entries_[index].is_pipe ? std::nullopt : std::optional(entries_[index].size);
}

bool FileList::may_expand(size_t index) const {
  std::string_view stem = base_name(paths_[index]);
  const std::string extension = cut_extension(stem);
  return codec_of_extension(extension) != Codec::kNone ||
         is_binary(options_.format.value_or(format_of(extension, InputFormat::kText)));
}

std::optional<uint64_t> FileList::total_size() const {
  uint64_t total = 0;
  for (const Entry& entry : entries_) {
    if (entry.is_pipe) return std::nullopt;
    total += entry.size;
  }
  return total;
}

}  // namespace thresher
