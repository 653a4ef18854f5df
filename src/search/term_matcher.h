#pragma once

#include <memory>

#include "index/segment.h"
#include "search/matcher.h"

namespace thresher {

// `postings` are of `segment`, and not empty.
std::unique_ptr<Matcher> make_term_matcher(const Segment& segment, const StoredPostings& postings,
                                           const Bm25& scorer);

}  // namespace thresher
