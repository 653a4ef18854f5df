#pragma once

#include <string>

#include "server/served_part.h"

namespace thresher {

// Gives a ServedIndex for each commit in `folder`. After the first, segments are verified in full
// before they go into service.
EditionLoader index_loader(std::string folder, size_t cache);

}  // namespace thresher
