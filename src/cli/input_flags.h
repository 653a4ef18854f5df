#pragma once

#include "cli/flags.h"
#include "input/input_options.h"

namespace thresher {

// The INPUT operands, and the flags that say how to read documents from them.
void declare_input(Flags& flags, InputOptions& input);

}  // namespace thresher
