#pragma once

#include "engine/stage.h"
#include "keywords/options.h"
#include "output/row_format.h"
#include "weights/tfidf_model.h"

namespace thresher {

// The analysis to use with a model: its own, except that phrases take the stems and stop words of
// `options` where it has none.
AnalysisOptions analysis_for_model(AnalysisOptions model, const KeywordOptions& options);

// Lists the keywords of each document of the runner's input, in input order. They are weighed
// against `model` if there is one, and else against that input. With a model, the options' analysis
// must come from analysis_for_model().
void list_keywords(Runner& runner, const KeywordOptions& options, const TfidfModel* model,
                   RowFormat format, Sink& out);

}  // namespace thresher
