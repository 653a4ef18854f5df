#pragma once

#include <string_view>

#include "base/sink.h"

namespace thresher {

// Writes an uncompressed SequenceFile of Text and Text, whose bytes depend on the records alone.
class SequenceFileWriter {
 public:
  explicit SequenceFileWriter(Sink& out);

  // Key and value together must be under 2 GiB.
  void add(std::string_view key, std::string_view value);
  // Writes what is still buffered.
  void finish();

 private:
  Sink& out_;
  Bytes pending_;
};

}  // namespace thresher
