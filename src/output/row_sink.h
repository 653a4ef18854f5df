#pragma once

#include <memory>

#include "base/sink.h"
#include "output/row_format.h"

namespace thresher {

// Makes a file of what RowWriters encode. Each write holds whole rows. Where the writes fall
// changes nothing.
class RowSink : public Sink {
 public:
  virtual void finish() = 0;
};

// With `live`, a table shows each row at once rather than measure its columns on the first
// thousand.
std::unique_ptr<RowSink> make_row_sink(const RowLayout& layout, Sink& out, bool live = false);

}  // namespace thresher
