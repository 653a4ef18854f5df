#pragma once

#include <string>

#include "cli/command.h"

namespace thresher {

std::string program_help();
std::string command_help(const CommandEntry& command, const Flags& flags);

}  // namespace thresher
