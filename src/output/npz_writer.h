#pragma once

#include <memory>

#include "base/file.h"
#include "output/matrix_sink.h"

namespace thresher {

// Writes what scipy.sparse.load_npz reads: a ZIP64 archive of .npy arrays. Their sizes are known
// from the shape, so each stream goes straight to its place; `file` must be able to seek.
std::unique_ptr<MatrixSink> make_npz_writer(File& file);

}  // namespace thresher
