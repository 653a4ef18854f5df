#pragma once

#include <string>
#include <string_view>

namespace thresher {

// For a query that is being typed: the same, but if it ends within a word, with that word as a
// prefix. Throws QueryError.
std::string with_last_word_open(std::string_view query);

}  // namespace thresher
