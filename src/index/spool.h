#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/file.h"

namespace thresher {

// Holds a stream until its place in a file comes: in memory while it is small, then on disk.
class Spool final : public Sink {
 public:
  explicit Spool(std::string scratch_folder) : folder_(std::move(scratch_folder)) {}

  void write(std::string_view bytes) override;
  uint64_t size() const { return written_ + held_.size(); }
  // Sends the whole stream to `out`. Call it once.
  void drain(Sink& out);

 private:
  std::string folder_;
  std::optional<File> file_;
  uint64_t written_ = 0;
  Bytes held_;
};

template <class T>
void write_fixed(Sink& out, const T& value) {
  out.write(bytes_of(std::span(&value, 1)));
}

}  // namespace thresher
