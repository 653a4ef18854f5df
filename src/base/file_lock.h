#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/file.h"

namespace thresher {

enum class IfLocked : uint8_t { kWait, kGiveUp };

// Locks the file or folder at `path` against other writers, until the result or the process dies.
// Empty only if it gave up.
std::optional<File> lock_path(const std::string& path, IfLocked if_locked);

}  // namespace thresher
