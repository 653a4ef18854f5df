#pragma once

#include <memory>
#include <span>
#include <string>

#include "input/input_options.h"
#include "input/source.h"
#include "input/stored_files.h"

namespace thresher {

// The records of the files that `options` names. Throws Error if one is missing, or is also among
// `outputs`, the paths that the job will write. Up to `threads` threads look at the files of large
// folders; zero stands for the cores available.
std::unique_ptr<Source> open_files(const InputOptions& options,
                                   std::span<const std::string> outputs = {}, size_t threads = 0);

// The records of `files`, which are a part of some job's input. Once all are read, `log` holds what
// ReadLog::merge takes. The last three arguments must outlive the result.
std::unique_ptr<Source> open_stored_files(const InputOptions& options, Storage& storage,
                                          std::span<const StoredFile> files, std::string& log);

}  // namespace thresher
