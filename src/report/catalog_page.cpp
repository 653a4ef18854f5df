#include "report/catalog_page.h"

#include <algorithm>
#include <ranges>

#include "catalog/listing.h"
#include "report/page.h"

namespace thresher {

void write_catalog_page(const Catalog& catalog, uint64_t documents, Sink& out) {
  write_page(
      out, {.title = "Topic catalogue", .files = {"catalog.css", "catalog.js", "catalog_page.js"}},
      [&](Sink& data) { write_catalog_json(catalog, documents, data); });
}

uint64_t documents_for_page(const Catalog& catalog) {
  constexpr uint64_t kInAll = 100'000;
  const auto fits = [&catalog](uint64_t each) {
    uint64_t listed = 0;
    for (const Topic& topic : catalog.topics())
      listed += topic.leaf ? std::min(topic.size, each) : 0;
    return listed <= kInAll;
  };
  const auto choices = std::views::iota(uint64_t{1}, kInAll + 1);
  return static_cast<uint64_t>(std::ranges::partition_point(choices, fits) - choices.begin());
}

}  // namespace thresher
