// A catalogue with few enough documents for a page to open quickly.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/buffer.h"

namespace thresher {

// How many documents each topic may list, given the numbers that they have.
uint64_t documents_for_page(std::span<const uint64_t> sizes);

struct AbridgedCatalog {
  Bytes json;
  uint64_t topics = 0;     // Below the root.
  uint64_t documents = 0;  // Listed or not.
};

// Reads what write_catalog_json() wrote. Throws Error, with `path` in the message.
AbridgedCatalog read_abridged_catalog(const std::string& path);

}  // namespace thresher
