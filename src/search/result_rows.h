// Search results as rows.
#pragma once

#include <string_view>

#include "output/row_writer.h"
#include "search/searcher.h"

namespace thresher {

struct ResultForm {
  RowFormat format;          // kSpaced is a TREC run.
  bool names_query = false;  // Rows start with the query's id.
  bool counts = false;       // A row for each query, with its number of matches.
  bool explains = false;
  bool bolds = false;          // A table marks matches with a terminal's codes.
  bool marks_snippet = false;  // JSON also has the ranges of the matches in the snippet.

  RowLayout layout() const;
  // `options`, with no more work asked for than the rows show.
  SearchOptions narrowed(SearchOptions options) const;
};

// [[begin, end], ...]
Bytes ranges_json(std::span<const ByteRange> ranges);

// Appends the rows of one query, for a RowSink of `form.layout()`.
void put_result_rows(const ResultForm& form, std::string_view query_id,
                     const SearchResults& results, RowWriter& rows);

}  // namespace thresher
