// Reads a whole input as the engine does, for the tests and the fuzzers.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "input/open_files.h"

namespace thresher {

struct ReadRecord {
  std::string id;
  std::vector<std::string> fields;
  std::string label;
  std::string title;
  bool skipped = false;

  bool operator==(const ReadRecord&) const = default;
};

struct ReadResult {
  std::vector<ReadRecord> records;
  uint64_t stored_size = 0;
  size_t chunks = 0;
  size_t largest_batch = 0;  // In bytes of text.
};

// Cuts all the chunks first and decodes the last one first, which shows that each stands alone.
inline ReadResult read_source(Source& source, size_t chunk_size) {
  std::vector<std::unique_ptr<Chunk>> chunks;
  while (std::unique_ptr<Chunk> chunk = source.next(chunk_size)) chunks.push_back(std::move(chunk));

  ReadResult result{.chunks = chunks.size()};
  std::vector<std::vector<ReadRecord>> by_chunk(chunks.size());
  for (; !chunks.empty(); chunks.pop_back()) {
    Chunk& chunk = *chunks.back();
    result.stored_size += chunk.stored_size();
    for (Batch batch = chunk.next(); !batch.empty(); batch = chunk.next()) {
      size_t size = 0;
      for (const Record& record : batch) {
        by_chunk[chunks.size() - 1].push_back({std::string(record.id),
                                               {record.fields.begin(), record.fields.end()},
                                               std::string(record.label),
                                               std::string(record.title),
                                               record.skipped});
        size += record.text_size();
      }
      result.largest_batch = std::max(result.largest_batch, size);
    }
  }
  for (const std::vector<ReadRecord>& records : by_chunk) {
    result.records.insert(result.records.end(), records.begin(), records.end());
  }
  return result;
}

inline ReadResult read_all(const InputOptions& options, size_t chunk_size = kMiB) {
  return read_source(*open_files(options), chunk_size);
}

// A folder that is removed with all that was written to it.
class ScratchFolder {
 public:
  ScratchFolder() : path_(temporary_name(std::filesystem::temp_directory_path())) {
    std::filesystem::create_directory(path_);
  }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string path() const { return path_; }
  // Returns the file's path.
  std::string write(const std::string& name, std::string_view contents) const {
    const std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::filesystem::remove(file);
    File::create(file).write(contents);
    return file;
  }

 private:
  std::filesystem::path path_;
};

// Whether chunks of this size and one large chunk give the same records, or both an error.
inline bool reads_alike(const InputOptions& options, size_t chunk_size) {
  const auto attempt = [&](size_t size) -> std::optional<std::vector<ReadRecord>> {
    try {
      return read_all(options, size).records;
    } catch (const MemoryExceeded&) {
      throw;
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  return attempt(chunk_size) == attempt(kMiB);
}

}  // namespace thresher
