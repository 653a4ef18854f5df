#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"

namespace thresher {

// Finds the records of a JSON text of any length without parsing them: the elements of one array,
// or objects that follow each other.
class JsonSplitter {
 public:
  struct Range {
    uint32_t begin;
    uint32_t end;
  };

  // Throws DamagedData unless a text of records can start with this byte.
  static void check_start(char first);

  // Replaces `records` with the whole ones in `text`, which is under 4 GiB and starts where the
  // call before stopped. Returns where this one stopped. With `last`, nothing follows `text`.
  // Throws DamagedData if the brackets around the records are wrong.
  size_t split(std::string_view text, bool last, Buffer<Range>& records);

 private:
  enum class State : uint8_t { kStart, kInArray, kAfterArray, kInObjects };

  size_t split_records(std::string_view text, size_t start, Buffer<Range>& records);

  State state_ = State::kStart;
};

}  // namespace thresher
