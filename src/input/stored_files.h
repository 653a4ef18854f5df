// Files that are not on this machine. A large one may be read in stretches, by several processes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

#include "formats/stream_reader.h"
#include "input/input_options.h"

namespace thresher {

// Thread-safe.
class Storage {
 public:
  virtual ~Storage() = default;
  // Fills `into`, or throws Error.
  virtual void read(const std::string& path, uint64_t offset, std::span<char> into) = 0;
};

// It stands for the records that start from `begin` up to `end`. In Avro files and SequenceFiles, a
// record counts as starting where the sync marker before it does.
struct StoredFile {
  std::string path;
  uint64_t size;
  uint32_t folder_length = 0;  // As in FoundFiles.
  bool in_folder = false;
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;
  uint64_t numbers_before = 0;  // What count_numbers() gives for all the stretches before it.

  uint64_t length() const { return std::min(end, size) - begin; }

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.path, self.size, self.folder_length, self.in_folder, self.begin, self.end,
            self.numbers_before);
  }
};

class StoredStream final : public ByteStream {
 public:
  StoredStream(Storage& storage, std::string path, uint64_t begin, uint64_t end)
      : storage_(storage), path_(std::move(path)), position_(begin), end_(end) {}

  size_t read_some(std::span<char> into) override {
    into = into.first(std::min<uint64_t>(into.size(), expected()));
    storage_.read(path_, position_, into);
    position_ += into.size();
    return into.size();
  }
  bool silent() override { return false; }
  uint64_t expected() const override { return end_ - position_; }

 private:
  Storage& storage_;
  std::string path_;
  uint64_t position_;
  uint64_t end_;
};

// Whether a stretch of it can be read: if its records can be found from the middle, and it is
// neither compressed as a whole nor in another encoding.
bool can_be_cut(const InputOptions& options, Storage& storage, const StoredFile& file);

// The lines, or the records, by which a stretch's successor is numbered further on. It stops at
// damage, which the reading of that stretch will report.
uint64_t count_numbers(const InputOptions& options, Storage& storage, const StoredFile& stretch);

}  // namespace thresher
