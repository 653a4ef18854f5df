// The forms in which a catalogue is written. docs/catalog.md describes them.
#pragma once

#include <cstdint>

#include "base/sink.h"
#include "catalog/catalog.h"
#include "output/row_format.h"

namespace thresher {

inline constexpr std::string_view kCatalogJsonFormat = "thresher catalog";
inline constexpr uint64_t kCatalogJsonVersion = 1;

// Each lists the first `documents` of a topic, at most.
void write_catalog_text(const Catalog& catalog, uint64_t documents, Sink& out);
void write_catalog_json(const Catalog& catalog, uint64_t documents, Sink& out);
// id, topic, labels.
void write_catalog_rows(const Catalog& catalog, uint64_t documents, RowFormat format, Sink& out);

}  // namespace thresher
