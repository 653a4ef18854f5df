#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "input/reader.h"

namespace thresher {

// Runs `action`, and puts the file's name before its complaints about data or memory.
template <class Action>
auto naming(const InputFile& file, Action action) {
  try {
    return action();
  } catch (const DamagedData& fault) {
    throw DamagedData("{}: {}", file.name(), fault.what());
  } catch (const MemoryExceeded& fault) {
    throw MemoryExceeded("{}: {}", file.name(), fault.what());
  }
}

// Cuts one file into pieces, and settles what becomes of one that cannot be read. Not thread-safe.
class FilePieces {
 public:
  // `contents` is the whole file, if that has been read already.
  FilePieces(ReadContext& context, InputFile file, std::optional<std::string_view> contents = {})
      : context_(context), file_(std::move(file)), contents_(contents) {}

  const InputFile& file() const { return file_; }

  // A piece of about `bytes`, or nullptr at the end.
  std::unique_ptr<FilePiece> next(size_t bytes);
  // The stored bytes that are behind it since the last call. At the end, that is all that are left.
  uint64_t take_progress();

 private:
  std::unique_ptr<FilePiece> read(size_t bytes);

  ReadContext& context_;
  InputFile file_;
  std::optional<std::string_view> contents_;
  uint64_t bytes_read_ = 0;
  uint64_t reported_ = 0;
  bool opened_ = false;
  std::unique_ptr<FormatReader> reader_;
};

}  // namespace thresher
