// Manual pages in roff: thresher(1), and thresher-COMMAND(1) for each command.
#pragma once

#include <string>
#include <string_view>

#include "cli/declared_command.h"

namespace thresher {

std::string program_man_page(std::string_view version);
std::string command_man_page(const DeclaredCommand& command, std::string_view version);

}  // namespace thresher
