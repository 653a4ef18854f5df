#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace thresher {

// The placing pass of a counting sort: calls `put(index, claim(index))` for each index below
// `count`.
//
// It claims a run of places before it fills any. A processor that guards against speculative store
// bypass, as those of most clouds do, starts no load until the addresses of all earlier stores are
// known; done in one loop, each item would wait for the cache misses of the one before.
template <class Claim, class Put>
void scatter(size_t count, Claim claim, Put put) {
  constexpr size_t kRun = 256;
  std::array<uint32_t, kRun> places;  // NOLINT(*-member-init): written before it is read.
  for (size_t first = 0; first < count; first += kRun) {
    const size_t size = std::min(kRun, count - first);
    for (size_t index = 0; index < size; ++index) places[index] = claim(first + index);
    for (size_t index = 0; index < size; ++index) put(first + index, places[index]);
  }
}

}  // namespace thresher
