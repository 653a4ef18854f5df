// What `check` can verify. For another kind of model, add a file that holds a ModelCheck.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/framed_file.h"
#include "text/analysis_options.h"

namespace thresher {

struct Fact {
  std::string_view name;
  std::string value;
};
using Facts = std::vector<Fact>;

// Registers itself, as a constant.
struct ModelCheck {
  // Reads and verifies the whole file, or throws, and appends what there is to say of it.
  using Describe = void (*)(const std::string& path, Facts& facts);

  ModelCheck(const FileKind& kind, Describe describe) noexcept;
};

void add_analysis_facts(const AnalysisOptions& analysis, Facts& facts);

}  // namespace thresher
