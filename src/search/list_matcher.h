#pragma once

#include <memory>

#include "search/matcher.h"

namespace thresher {

// Matches that were all scored beforehand: those of a rare term or of a prefix.
std::unique_ptr<Matcher> make_list_matcher(Hits hits);

}  // namespace thresher
