#pragma once

#include <memory>
#include <span>
#include <string>

#include "input/input_options.h"
#include "input/source.h"

namespace thresher {

// The records of the files that `options` names. Throws Error if one is missing, or is also among
// `outputs`, the paths that the job will write. Up to `threads` threads look at the files of large
// folders; zero stands for the cores available.
std::unique_ptr<Source> open_files(const InputOptions& options,
                                   std::span<const std::string> outputs = {}, size_t threads = 0);

}  // namespace thresher
