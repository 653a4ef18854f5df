#pragma once

#include "text/analysis_options.h"

namespace thresher {

// What an index is made with, and keeps for life.
struct IndexSettings {
  // Whatever its `han` says, documents are indexed by Han characters and queries cut into words.
  AnalysisOptions analysis;
  bool stores_text = true;

  AnalysisOptions analysis_by(HanUnits units) const {
    AnalysisOptions options = analysis;
    options.han = units;
    return options;
  }

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.analysis, self.stores_text);
  }
};

}  // namespace thresher
