#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/buffer.h"
#include "base/sink.h"

namespace thresher {

// An open, unbuffered file or pipe. Failures throw Error with its name. The methods that take an
// offset are thread-safe.
class File : public Sink {
 public:
  // Takes over `descriptor`; `name` is for messages.
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  ~File() override;

  static File open(const std::string& path);
  static File create(const std::string& path);
  // A file in `folder` that has no name, so it vanishes with the process.
  static File scratch(const std::string& folder);
  static File standard_input();
  static File standard_output();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  uint64_t size() const;

  // Reads what is at hand, up to the size of `into`. Zero means the end.
  size_t read_some(std::span<char> into);
  // Fills `into`; throws DamagedData if the file ends first.
  void read_at(uint64_t offset, std::span<char> into) const;

  void write(std::string_view bytes) override;
  void write_at(uint64_t offset, std::string_view bytes);
  void sync();
  // Reports the errors that network file systems hold back until now.
  void close();

 private:
  int descriptor_;
  std::string name_;
};

// The whole of a file or pipe.
Bytes read_file(const std::string& path);

// The folder that holds `path`; "." for a bare name.
std::string folder_of(const std::string& path);

// A hidden name in `folder` that no other writer will choose.
std::string temporary_name(const std::string& folder);

}  // namespace thresher
