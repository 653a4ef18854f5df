#pragma once

#include <charconv>
#include <string_view>

#include "base/buffer.h"

namespace thresher::python {

// Strings end to end, each written in place: append to `bytes`, then end the cell.
struct Cells {
  Bytes bytes;
  Buffer<size_t> ends;

  void clear() {
    bytes.clear();
    ends.clear();
  }
  void end_cell() { ends.push_back(bytes.size()); }
  void add(std::string_view text) {
    bytes.append(text);
    end_cell();
  }
  template <class Integer>
  void add_decimal(Integer number) {
    constexpr size_t kLongest = 20;
    char* const first = bytes.extend(kLongest);
    bytes.truncate(std::to_chars(first, first + kLongest, number).ptr);
    end_cell();
  }

  size_t size() const { return ends.size(); }
  std::string_view operator[](size_t index) const {
    const size_t begin = index == 0 ? 0 : ends[index - 1];
    return {bytes.data() + begin, ends[index] - begin};
  }
};

}  // namespace thresher::python
