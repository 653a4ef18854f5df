#pragma once

#include <string>

#include "cli/declared_command.h"

namespace thresher {

std::string program_help();
std::string command_help(const DeclaredCommand& command);

}  // namespace thresher
