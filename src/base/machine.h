// What the machine and this process's control groups let it use.
#pragma once

#include <cstddef>

namespace thresher {

size_t available_memory();
size_t available_cores();

}  // namespace thresher
