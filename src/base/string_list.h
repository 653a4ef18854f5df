#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"

namespace thresher {

// Strings stored end to end, charged to the memory budget. Adding one invalidates views.
class StringList {
 public:
  size_t size() const { return ends_.size(); }
  bool empty() const { return ends_.empty(); }
  size_t memory() const { return bytes_.memory() + ends_.memory(); }
  size_t total_length() const { return bytes_.size(); }

  std::string_view operator[](size_t index) const {
    const uint64_t begin = index == 0 ? 0 : ends_[index - 1];
    return {bytes_.data() + begin, ends_[index] - begin};
  }

  void push_back(std::string_view text) {
    bytes_.append(text);
    ends_.push_back(bytes_.size());
  }
  void clear() {
    bytes_.clear();
    ends_.clear();
  }

 private:
  Bytes bytes_;
  Buffer<uint64_t> ends_;
};

}  // namespace thresher
