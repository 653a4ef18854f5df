#pragma once

#include "engine/stage.h"
#include "keywords/options.h"
#include "output/row_format.h"

namespace thresher {

// Words and phrases weighed against the runner's own input, as rows of keyword_layout(). A batch
// keeps its text and Words until its terms' frequencies come back, so it is analysed once.
void list_corpus_phrases(Runner& runner, const KeywordOptions& options, const RowLayout& layout,
                         Sink& out);

}  // namespace thresher
