#pragma once

#include "index/index_reader.h"

namespace thresher {

// Reads all of an index: its checksums, and then whether its structures agree with each other.
// Throws DamagedData, which names the file.
void verify_index(const IndexReader& index);

// The distinct terms of its segments, including any that only deleted documents hold.
uint64_t count_terms(const IndexReader& index);

}  // namespace thresher
