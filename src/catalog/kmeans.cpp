#include "catalog/kmeans.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace thresher {
namespace {

// Clusters are taken four at a time, which the compiler makes one vector.
constexpr size_t kLanes = 4;
constexpr int kMostPasses = 12;
// Passes end once fewer than one image in so many moves.
constexpr size_t kSettled = 100;

double root(double square) { return std::sqrt(std::max(square, 0.0)); }

}  // namespace

void KMeans::start(std::span<const uint32_t> members, std::span<const uint8_t> clusters) {
  stride_ = (count_ + kLanes - 1) / kLanes * kLanes;
  sums_.assign(terms_ * stride_, 0);
  products_.resize(stride_);
  sizes_.assign(count_, 0);
  for (size_t index = 0; index < members.size(); ++index) {
    ++sizes_[clusters[index]];
    for (const Feature feature : images_[members[index]]) {
      sums_[(feature.term * stride_) + clusters[index]] += feature.weight;
    }
  }
  measure();
}

void KMeans::measure() {
  lengths_.assign(count_, 0);
  for (size_t cluster = 0; cluster < count_; ++cluster) {
    double square = 0;
    for (size_t index = cluster; index < sums_.size(); index += stride_) {
      square += double{sums_[index]} * sums_[index];
    }
    lengths_[cluster] = root(square);
  }
}

double KMeans::undivided() const {
  double square = 0;
  for (uint32_t term = 0; term < terms_; ++term) {
    const double sum = std::accumulate(sums(term).begin(), sums(term).end(), 0.0);
    square += sum * sum;
  }
  return root(square);
}

size_t KMeans::best_cluster(std::span<const Feature> image, size_t home) {
  float own_square = 0;
  for (size_t first = 0; first < stride_; first += kLanes) {
    std::array<float, kLanes> products{};
    own_square = 0;
    for (const Feature feature : image) {
      const float* const sums = &sums_[(feature.term * stride_) + first];
      for (size_t lane = 0; lane < kLanes; ++lane) products[lane] += feature.weight * sums[lane];
      own_square += feature.weight * feature.weight;
    }
    std::ranges::copy(products, &products_[first]);
  }
  own_square_ = own_square;

  // Rounding must not move an image between clusters that suit it equally.
  constexpr double kMargin = 1e-5;
  const double length = lengths_[home];
  double best_gain =
      length - root((length * length) - (2 * products_[home]) + own_square) + kMargin;
  size_t best = home;
  for (size_t cluster = 0; cluster < count_; ++cluster) {
    if (cluster == home) continue;
    const double other = lengths_[cluster];
    const double gain = root((other * other) + (2 * products_[cluster]) + own_square) - other;
    if (gain > best_gain) {
      best_gain = gain;
      best = cluster;
    }
  }
  return best;
}

void KMeans::move(std::span<const Feature> image, size_t from, size_t to) {
  for (const Feature feature : image) {
    sums_[(feature.term * stride_) + from] -= feature.weight;
    sums_[(feature.term * stride_) + to] += feature.weight;
  }
  lengths_[from] = root((lengths_[from] * lengths_[from]) - (2 * products_[from]) + own_square_);
  lengths_[to] = root((lengths_[to] * lengths_[to]) + (2 * products_[to]) + own_square_);
  --sizes_[from];
  ++sizes_[to];
}

double KMeans::improve(std::span<const uint32_t> members, std::span<uint8_t> clusters, size_t count,
                       size_t least_size) {
  count_ = count;
  start(members, clusters);
  for (int pass = 0; pass < kMostPasses; ++pass) {
    size_t moves = 0;
    for (size_t index = 0; index < members.size(); ++index) {
      const size_t home = clusters[index];
      if (sizes_[home] <= least_size) continue;
      const std::span<const Feature> image = images_[members[index]];
      const size_t best = best_cluster(image, home);
      if (best == home) continue;
      move(image, home, best);
      clusters[index] = static_cast<uint8_t>(best);
      ++moves;
    }
    if (moves * kSettled < members.size()) break;
  }
  measure();
  return std::accumulate(lengths_.begin(), lengths_.end(), 0.0);
}

}  // namespace thresher
