// Spherical k-means. It maximises cohesion: the sum over clusters of the length of their images'
// sum, which is also the sum of each image's cosine with its cluster's centre.
#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "catalog/images.h"

namespace thresher {

// Moves one image at a time to where it adds most. Unlike Lloyd's rounds, that does not let an
// image's own weight hold it in place, which on sparse text would leave them near their start.
// Reuse one to reuse its memory. Not thread-safe.
class KMeans {
 public:
  // The images' terms are below `terms`.
  KMeans(const Images& images, size_t terms) : images_(images), terms_(terms) {}

  // Improves `clusters`, which gives each of `members` a cluster below `count`, and returns their
  // cohesion. No cluster shrinks below `least_size`.
  double improve(std::span<const uint32_t> members, std::span<uint8_t> clusters, size_t count,
                 size_t least_size);

  // The cohesion that the same members would have had as one cluster.
  double undivided() const;
  // The sum of a term's weights in each of those clusters.
  std::span<const float> sums(uint32_t term) const { return {&sums_[term * stride_], count_}; }
  // The length of each cluster's sum.
  std::span<const double> lengths() const { return lengths_; }

 private:
  void start(std::span<const uint32_t> members, std::span<const uint8_t> clusters);
  size_t best_cluster(std::span<const Feature> image, size_t home);
  void move(std::span<const Feature> image, size_t from, size_t to);
  void measure();

  const Images& images_;
  size_t terms_;
  size_t count_ = 0;
  size_t stride_ = 0;
  Buffer<float> sums_;  // By term, then by cluster.
  Buffer<double> lengths_;
  Buffer<size_t> sizes_;
  Buffer<float> products_;  // Of the current image with each sum.
  double own_square_ = 0;
};

}  // namespace thresher
