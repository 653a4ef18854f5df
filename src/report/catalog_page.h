#pragma once

#include <cstdint>

#include "base/sink.h"
#include "catalog/catalog.h"

namespace thresher {

// A page with the tree to browse, and the first `documents` of each topic.
void write_catalog_page(const Catalog& catalog, uint64_t documents, Sink& out);

// The most for each topic that keeps the page quick to open.
uint64_t documents_for_page(const Catalog& catalog);

}  // namespace thresher
