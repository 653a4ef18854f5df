#include "classify/stored_model.h"
#include "cli/checks.h"

#include "base/file.h"

namespace thresher {
namespace {

void describe(const std::string& path, Facts& facts) {
  const StoredModel model = StoredModel::read(view(read_file(path)), path);
  const ModelHeader& header = model.header;
  const TrainOptions& options = header.options;
  facts.insert(facts.end(),
               {{"algorithm", std::string(name_of(kAlgorithms, options.algorithm))},
                {"messages", std::to_string(total_messages(header.labels))},
                {"features", std::to_string(model.features())},
                {"feature_set", std::string(name_of(kFeatureSets, options.feature_set()))},
                {"selection", std::string(name_of(kSelections, options.selection))},
                {"smoothing", fmt::format("{}", options.smoothing_count())},
                {"undisguise", options.undisguise ? "yes" : "no"},
                {"calibrated", header.calibration ? "yes" : "no"},
                {"labels", std::to_string(header.labels.size())}});
  for (const Label& label : header.labels) {
    facts.push_back({"label", fmt::format("{} ({})", label.name, label.messages)});
  }
  if (header.positive()) facts.push_back({"positive", std::string(header.positive_name())});
  if (const std::optional<double> threshold = header.threshold({})) {
    facts.push_back({"threshold", fmt::format("{}", probability_of(*threshold))});
  }
  add_analysis_facts(options.analysis, facts);
}

const ModelCheck kClassifierCheck(kClassifierFile, describe);

}  // namespace
}  // namespace thresher
