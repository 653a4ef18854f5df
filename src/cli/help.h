#pragma once

#include <string>

#include "cli/command.h"

namespace thresher {

inline bool is_operand(const Flag& flag) { return !flag.names.starts_with('-'); }

std::string program_help();
std::string command_help(const CommandEntry& command, const Flags& flags);

}  // namespace thresher
