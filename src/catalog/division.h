#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "catalog/images.h"
#include "catalog/kmeans.h"

namespace thresher {

// One topic's images, divided among its subtopics.
class Division {
 public:
  // Halves the part that gains most by it until there are `most_parts`, or no part of over
  // `part_size` images gains enough; then lets images move among all parts. The result depends on
  // the arguments alone. There is one part if nothing tells the images apart.
  Division(const Images& images, std::span<const uint32_t> members, size_t most_parts,
           size_t part_size);

  size_t parts() const { return parts_; }
  // For each member.
  std::span<const uint8_t> part_of() const { return part_of_; }

  // The terms that the members hold, in order. The functions below take an index into these.
  std::span<const uint32_t> terms() const { return terms_; }
  std::span<const float> sums(uint32_t index) const { return kmeans_.sums(index); }
  double length(size_t part) const { return kmeans_.lengths()[part]; }

 private:
  struct Halves;

  Halves halve(size_t part);

  Buffer<uint32_t> terms_;
  Images images_;  // The members', with terms as indices, so that their sums lie close together.
  KMeans kmeans_;
  size_t part_size_;
  size_t least_size_;
  size_t parts_ = 1;
  Buffer<uint8_t> part_of_;
};

}  // namespace thresher
