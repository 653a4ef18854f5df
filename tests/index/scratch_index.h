// Indexes in a temporary folder, for the tests of index/ and search/.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "engine/local_runner.h"
#include "index/index_reader.h"
#include "index/index_writer.h"
#include "input/open_files.h"

namespace thresher {

// Neither the id nor a field holds anything that JSON would escape.
struct TestDocument {
  std::string id;
  std::string text;
  std::string title;
};
using TestDocuments = std::vector<TestDocument>;

class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "thresher-test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw_system_error("create", path_);
  }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string operator/(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

 private:
  std::string path_;
};

// Spares tests that are not about durability the wait for the disk.
class WithoutSyncs final : public FileSystem {
 public:
  WithoutSyncs() { replace_file_system(this); }
  ~WithoutSyncs() override { replace_file_system(nullptr); }
  WithoutSyncs(const WithoutSyncs&) = delete;
  WithoutSyncs& operator=(const WithoutSyncs&) = delete;

  void sync(int /*descriptor*/, const std::string& /*path*/) override {}
  void sync_folder(const std::string& /*path*/) override {}
};

// Goes around the FileSystem.
inline void put_file(const std::string& path, std::string_view contents) {
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << contents;
}

inline std::string contents_of(const std::string& path) {
  return std::string(view(read_file(path)));
}

// Hands out small chunks, so that a few documents make many batches.
class SmallChunks final : public Source {
 public:
  SmallChunks(const std::string& path, size_t bytes)
      : files_(open_files({.paths = {path}})), bytes_(bytes) {}

  std::optional<uint64_t> size() const override { return files_->size(); }
  std::unique_ptr<Chunk> next(size_t /*bytes*/) override { return files_->next(bytes_); }
  std::vector<std::string> describe() const override { return {}; }

 private:
  std::unique_ptr<Source> files_;
  size_t bytes_;
};

inline void add_documents(IndexWriter& writer, const TestDocuments& documents,
                          size_t batch_bytes = kMiB) {
  std::string lines;
  for (const auto& [id, text, title] : documents) {
    lines += fmt::format(R"({{"id":"{}","text":"{}"{}}})", id, text,
                         title.empty() ? "" : fmt::format(R"(,"title":"{}")", title));
    lines += '\n';
  }
  const ScratchFolder scratch;
  put_file(scratch / "input.jsonl", lines);
  LocalRunner runner({.threads = 2, .memory = kGiB});
  SmallChunks source(scratch / "input.jsonl", batch_bytes);
  runner.read_from(source);
  writer.add(runner);
}

void commit(auto&& writer) {
  LocalRunner runner({.threads = 2, .memory = kGiB});
  writer.commit(runner);
}

inline void append(const std::string& folder, const TestDocuments& documents,
                   size_t batch_bytes = kMiB) {
  IndexWriter writer(folder, WriteMode::kAppend);
  add_documents(writer, documents, batch_bytes);
  commit(writer);
}

// Each document's id and text, in order.
inline std::vector<std::string> listing_of(const IndexReader& index) {
  std::vector<std::string> listing;
  DocumentReader reader(index);
  for (uint32_t number = 0; number < index.number_limit(); ++number) {
    if (!index.holds(DocumentNumber{number})) continue;
    const Document document = reader.document(DocumentNumber{number});
    listing.push_back(document.id + ' ' + document.text());
  }
  return listing;
}

}  // namespace thresher
