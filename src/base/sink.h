#pragma once

#include <string_view>

#include "base/buffer.h"

namespace thresher {

// Takes a stream of bytes in order, from one thread at a time.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::string_view bytes) = 0;
};

// Keeps the stream in memory.
class BytesSink final : public Sink {
 public:
  void write(std::string_view bytes) override { bytes_.append(bytes); }
  std::string_view contents() const { return view(bytes_); }

 private:
  Bytes bytes_;
};

}  // namespace thresher
