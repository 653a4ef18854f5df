#pragma once

#include "base/sink.h"
#include "classify/evaluation.h"

namespace thresher {

// `evaluation` was gathered with EvaluationOptions::for_report. The page holds no timings, so its
// bytes depend on the model and the messages alone.
void write_evaluation_page(Sink& out, const Evaluation& evaluation);

}  // namespace thresher
