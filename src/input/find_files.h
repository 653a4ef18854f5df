#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/string_list.h"
#include "input/read_log.h"

namespace thresher {

struct FoundFiles {
  struct Entry {
    uint64_t size;
    uint32_t folder_length;  // Of the start of its path that was typed, if it is in a folder.
    bool in_folder;
    bool is_pipe;
  };

  StringList paths;
  Buffer<Entry> entries;
};

// Why a folder's entry of this name is not read, if it is not.
std::optional<PassedOver> reason_to_pass_over(std::string_view name);

// The files that `paths` name, those of a folder in byte order of their paths. Tells `log` what it
// passes over. Throws Error if a path is missing, or is among `outputs` or is standard output. For
// many files it uses up to `threads` threads; zero stands for the cores available.
FoundFiles find_files(std::span<const std::string> paths, std::span<const std::string> outputs,
                      ReadLog& log, size_t threads);

}  // namespace thresher
