#pragma once

#include <cstddef>
#include <memory>

#include "output/row_sink.h"

namespace thresher {

// Aligns tab-separated rows for a terminal. Columns are as wide as the first `look_ahead` rows
// need, and widen for later ones.
std::unique_ptr<RowSink> make_table_sink(const RowLayout& layout, Sink& out, size_t look_ahead);

}  // namespace thresher
