// The inverted index of a corpus, as text.
#pragma once

#include <string>
#include <vector>

#include "engine/stage.h"
#include "index/postings_writer.h"
#include "text/analysis_options.h"

namespace thresher {

struct PostingsOptions {
  AnalysisOptions analysis;
  PostingsLayout layout = PostingsLayout::kRows;
  bool positions = false;
  std::vector<std::string> terms;  // If any: list only the terms that these analyse to.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.analysis, self.layout, self.positions, self.terms);
  }
};

// The distinct terms that `texts` analyse to, in byte order.
std::vector<std::string> terms_of(const std::vector<std::string>& texts,
                                  const AnalysisOptions& analysis);

// Lists the postings of the runner's input.
void list_postings(Runner& runner, const PostingsOptions& options, RowFormat format, Sink& out);

}  // namespace thresher
