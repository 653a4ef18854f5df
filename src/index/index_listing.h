#pragma once

#include "index/index_reader.h"
#include "index/postings_listing.h"

namespace thresher {

// Lists the postings of an index, with its terms as they are stored: stop words too, and Han text
// by characters. The index's own analysis takes the place of that in `options`.
void list_postings(Runner& runner, const IndexReader& index, const PostingsOptions& options,
                   RowFormat format, Sink& out);

}  // namespace thresher
