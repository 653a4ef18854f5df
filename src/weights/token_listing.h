#pragma once

#include "engine/stage.h"
#include "output/row_format.h"
#include "text/analysis_options.h"

namespace thresher {

struct TokenOptions {
  AnalysisOptions analysis;
  bool tags = false;  // Follows each term with a slash and its word's part of speech.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.analysis, self.tags);
  }
};

// Lists the terms of each document of the runner's input, separated by spaces. TSV and a table are
// a bare line a document; the other formats have the columns id and terms.
void list_tokens(Runner& runner, const TokenOptions& options, RowFormat format, Sink& out);

}  // namespace thresher
