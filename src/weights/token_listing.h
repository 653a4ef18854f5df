#pragma once

#include "engine/stage.h"
#include "output/row_format.h"
#include "text/analysis_options.h"

namespace thresher {

// Lists the terms of each document of the runner's input, separated by spaces. TSV and a table are
// a bare line a document; the other formats have the columns id and terms.
void list_tokens(Runner& runner, const AnalysisOptions& analysis, RowFormat format, Sink& out);

}  // namespace thresher
