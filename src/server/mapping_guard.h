// Copying files over those of an index, as cp does, first cuts them short, and a read of what is
// mapped beyond a file's end would end the process with SIGBUS.
#pragma once

#include <cstdint>

namespace thresher {

// From here on such a read finds zeros, and goes on finding them until the file is mapped anew.
void guard_mappings();

// How often that has happened. Whatever was read while this grew is not to be believed.
uint64_t lost_pages();

}  // namespace thresher
