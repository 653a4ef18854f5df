#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/codec.h"
#include "input/find_files.h"
#include "input/input_options.h"
#include "input/read_log.h"
#include "input/stored_files.h"

namespace thresher {

struct InputFile {
  size_t index;      // In the FileList.
  std::string path;  // As typed, normalised; "-" is standard input.
  InputFormat format;
  Codec codec;                   // What its extension promises.
  std::optional<uint64_t> size;  // Unknown for a pipe.
  bool in_folder;                // Found, rather than named.
  std::string label;             // From its name or its folder's, if labels come from there.
  bool is_continued = false;     // Another process reads its start.

  // For messages.
  std::string name() const { return path == "-" ? "standard input" : path; }
  // To end an error with, if the file may be a stray among plain texts; otherwise empty.
  std::string_view advice(const InputOptions& options) const;
  // `number` is that of a line, or in formats without lines, of a record.
  std::string place(uint64_t number) const;
};

// The files that a job reads, in order. Thread-safe once built.
class FileList {
 public:
  // Those that find_files() finds. `options` must outlive the list.
  FileList(const InputOptions& options, std::span<const std::string> outputs, ReadLog& log,
           size_t threads = 0);
  // A stretch of a file has the size of that stretch.
  FileList(const InputOptions& options, std::span<const StoredFile> stored);

  size_t size() const { return found_.entries.size(); }
  std::string_view path(size_t index) const { return found_.paths[index]; }
  InputFile operator[](size_t index) const;
  // Unknown for a pipe.
  std::optional<uint64_t> stored_size(size_t index) const;
  std::optional<uint64_t> total_size() const;
  // Whether its name or format suggests that it is compressed.
  bool may_expand(size_t index) const;

 private:
  void refuse_equal_base_names() const;

  const InputOptions& options_;
  FoundFiles found_;
};

std::string_view base_name(std::string_view path);

}  // namespace thresher
