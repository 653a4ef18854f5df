#pragma once

#include <cstdint>

#include "base/sink.h"

namespace thresher {

struct MatrixShape {
  uint64_t rows;
  uint64_t columns;
  uint64_t entries;

  // Whether indices take 64 bits rather than 32, by SciPy's rule.
  bool wide() const { return rows > INT32_MAX || columns > INT32_MAX || entries > INT32_MAX; }
};

// Takes a sparse matrix in compressed rows, as three streams of whole numbers.
class MatrixSink {
 public:
  struct Streams {
    Sink& row_sizes;  // A uint32_t a row.
    Sink& columns;    // An index an entry, rising within a row.
    Sink& values;     // A double an entry.
  };

  virtual ~MatrixSink() = default;
  virtual Streams begin(const MatrixShape& shape) = 0;
  virtual void finish() = 0;
};

}  // namespace thresher
