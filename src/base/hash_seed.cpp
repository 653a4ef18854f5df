#include "base/hash_seed.h"

#include <random>

namespace thresher {

uint64_t random_bits() {
  std::random_device random;
  return (uint64_t{random()} << 32) | random();
}

uint64_t process_seed() {
  static const uint64_t seed = random_bits();
  return seed;
}

}  // namespace thresher
