#pragma once

#include <memory>
#include <span>

#include "index/segment.h"
#include "search/matcher.h"

namespace thresher {

// `postings` are those of the phrase's terms in `segment`, and none is empty. A phrase scores as a
// term would with its number of matches, or with the count of its rarest word if that is less.
std::unique_ptr<Matcher> make_phrase_matcher(const Segment& segment, const Query& phrase,
                                             std::span<const StoredPostings> postings,
                                             const Bm25& scorer);

}  // namespace thresher
