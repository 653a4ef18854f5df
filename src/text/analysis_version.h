#pragma once

#include <string_view>

#include "base/error.h"
#include "text/analysis_options.h"

namespace thresher {

// For whatever reads stored options: under rules that it lacks, its terms would not be the stored
// ones.
inline void require_known_analysis(const AnalysisOptions& stored, std::string_view path) {
  if (stored.version > kAnalysisVersion) {
    throw Error("{}: a newer thresher analysed its text; upgrade this one", path);
  }
}

}  // namespace thresher
