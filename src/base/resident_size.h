// How a ceiling on the resident size relates to the memory that is charged under it.
#pragma once

#include <cstdint>

#include "base/memory.h"

namespace thresher {

// Resident but never charged: code, the libraries' tables, stacks and small objects. A 64th of the
// ceiling is set aside as well, since those grow a little with the job.
inline constexpr uint64_t kUnchargedMemory = 32 * kMiB;

constexpr uint64_t chargeable_under(uint64_t ceiling) {
  return ceiling - kUnchargedMemory - (ceiling / 64);
}
constexpr uint64_t ceiling_for(uint64_t charged) {
  return (((charged + kUnchargedMemory) / 63) + 1) * 64;
}

}  // namespace thresher
