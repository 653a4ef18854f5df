#pragma once

#include "cli/flags.h"
#include "weights/term_limits.h"

namespace thresher {

// --min-df and --max-df.
void declare_document_frequencies(Flags& flags, TermLimits& limits);

}  // namespace thresher
