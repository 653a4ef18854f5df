#pragma once

#include <span>

#include "cli/command.h"

namespace thresher {

// Runs the command that `arguments` name; the program's own name is not among them.
ExitStatus run_command_line(std::span<char* const> arguments);

}  // namespace thresher
