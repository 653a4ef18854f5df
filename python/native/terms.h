#pragma once

#include <string_view>

#include "result_array.h"

namespace thresher::python {

// Distinct terms in byte order: a vocabulary without a Python object for each. Never changed once
// Python has it.
class SortedTerms {
 public:
  size_t size() const { return ends_.size(); }
  std::string_view operator[](size_t column) const {
    const size_t begin = column == 0 ? 0 : ends_[column - 1];
    return {bytes_.data() + begin, ends_[column] - begin};
  }
  void push_back(std::string_view term) {
    bytes_.append(term);
    ends_.push_back(bytes_.size());
  }

 private:
  ResultArray<char> bytes_;
  ResultArray<size_t> ends_;
};

}  // namespace thresher::python
