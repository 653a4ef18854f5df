#pragma once

#include <memory>

#include "engine/stage.h"
#include "input/input_options.h"
#include "search/result_rows.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kQueries = "queries";
inline constexpr std::string_view kHits = "hits";  // Listed, or if they are only counted, matches.
inline constexpr std::string_view kRankingNanoseconds = "ranking_nanoseconds";
}  // namespace counter

struct SearchJob {
  std::shared_ptr<const IndexReader> index;
  SearchOptions options;
  ResultForm form;
};

// Writes the rows of one query.
void run_query(Runner& runner, const SearchJob& job, std::string_view query, Sink& out);

// How a file of queries names its fields.
InputOptions query_input();

// The same for each of the runner's records. One that is a line is an id, a tab and a query.
void run_queries(Runner& runner, const SearchJob& job, Sink& out);

}  // namespace thresher
