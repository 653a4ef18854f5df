#include "report/catalog_page.h"

#include <vector>

#include "catalog/abridged_catalog.h"
#include "catalog/listing.h"
#include "report/page.h"

namespace thresher {

void write_catalog_page(const Catalog& catalog, uint64_t documents, Sink& out) {
  write_page(
      out, {.title = "Topic catalogue", .files = {"catalog.css", "catalog.js", "catalog_page.js"}},
      [&](Sink& data) { write_catalog_json(catalog, documents, data); });
}

uint64_t documents_for_page(const Catalog& catalog) {
  std::vector<uint64_t> sizes;
  for (const Topic& topic : catalog.topics()) {
    if (topic.leaf) sizes.push_back(topic.size);
  }
  return documents_for_page(sizes);
}

}  // namespace thresher
