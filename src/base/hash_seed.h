#pragma once

#include <cstdint>

namespace thresher {

// From the system, and new at each call.
uint64_t random_bits();

// Differs between processes, so that no input can be written to make a hash table's keys collide.
// No result may depend on it.
uint64_t process_seed();

}  // namespace thresher
