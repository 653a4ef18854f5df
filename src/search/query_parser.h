#pragma once

#include <string_view>

#include "search/query.h"
#include "search/query_analyser.h"
#include "search/query_lexer.h"

namespace thresher {

// Reads the syntax of docs/search.md or, without `syntax`, only words. Throws QueryError for a
// malformed query, and Error for one that is too long.
Query parse_query(std::string_view text, bool syntax, QueryAnalyser& analyser);

}  // namespace thresher
