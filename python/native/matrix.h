#pragma once

#include "input.h"
#include "objects.h"
#include "weights/counted_corpus.h"

namespace thresher::python {

// Writes a corpus's counts, or its weights, as the _counting.MatrixPlan in `plan` says.
// `frequencies` are by term. Returns the data, indices and indptr of a CSR matrix, and whether its
// columns follow the order of the terms. If they do not, several terms may share a column, so the
// rows are left unsorted and are not weighed.
nb::tuple make_matrix(Input& input, const CountedCorpus& corpus,
                      std::span<const int64_t> frequencies, nb::handle plan);

}  // namespace thresher::python
