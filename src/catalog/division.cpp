#include "catalog/division.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace thresher {
namespace {

// A part is halved only if that gains this much of the best gain so far. A weaker distinction is
// left for the next level.
constexpr double kLeastRelativeGain = 0.35;
// Equal images gain only rounding errors, far below this for each.
constexpr double kLeastGain = 1e-3;
// Halving tries several random starts, fewer for many images, whose starts matter less.
constexpr size_t kMostStarts = 6;
constexpr size_t kImagesForAllStarts = 24'000;

Buffer<uint32_t> distinct_terms(const Images& images, std::span<const uint32_t> members) {
  Buffer<uint8_t> held;
  for (const uint32_t member : members) {
    for (const Feature feature : images[member]) {
      if (feature.term >= held.size()) held.resize(feature.term + 1, 0);
      held[feature.term] = 1;
    }
  }
  Buffer<uint32_t> terms;
  for (uint32_t term = 0; term < held.size(); ++term) {
    if (held[term] != 0) terms.push_back(term);
  }
  return terms;
}

Images renumbered(const Images& images, std::span<const uint32_t> members,
                  std::span<const uint32_t> terms) {
  Buffer<uint32_t> indices(terms.empty() ? 0 : terms.back() + 1);
  for (uint32_t index = 0; index < terms.size(); ++index) indices[terms[index]] = index;
  Images result;
  for (const uint32_t member : members) {
    for (const Feature feature : images[member])
      result.add({indices[feature.term], feature.weight});
    result.end_image();
  }
  return result;
}

}  // namespace

struct Division::Halves {
  double gain = 0;
  Buffer<uint32_t> second;  // The members that would leave.
};

Division::Division(const Images& images, std::span<const uint32_t> members, size_t most_parts,
                   size_t part_size)
    : terms_(distinct_terms(images, members)),
      images_(renumbered(images, members, terms_)),
      kmeans_(images_, terms_.size()),
      part_size_(part_size),
      least_size_(std::max<size_t>(part_size / 8, 1)),
      part_of_(members.size(), 0) {
  std::vector<Halves> options;  // By part.
  if (most_parts > 1) options.push_back(halve(0));
  double best_gain = 0;
  while (parts_ < most_parts) {
    const auto best = std::ranges::max_element(options, {}, &Halves::gain);
    if (best->gain <= kLeastRelativeGain * best_gain) break;
    best_gain = std::max(best_gain, best->gain);
    for (const uint32_t member : best->second) part_of_[member] = static_cast<uint8_t>(parts_);
    if (++parts_ == most_parts) break;
    *best = halve(static_cast<size_t>(best - options.begin()));
    options.push_back(halve(parts_ - 1));
  }
  Buffer<uint32_t> everyone(members.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  kmeans_.improve(everyone, part_of_, parts_, least_size_);
}

Division::Halves Division::halve(size_t part) {
  Buffer<uint32_t> members;
  for (uint32_t member = 0; member < part_of_.size(); ++member) {
    if (part_of_[member] == part) members.push_back(member);
  }
  Halves best;
  if (members.size() <= part_size_) return best;

  // The standard fixes this generator's sequence, though not what its distributions make of it.
  std::minstd_rand random(members.size());
  Buffer<uint8_t> sides(members.size());
  const size_t starts = std::clamp<size_t>(kImagesForAllStarts / members.size(), 1, kMostStarts);
  for (size_t start = 0; start < starts; ++start) {
    for (size_t index = 0; index < sides.size(); ++index) {
      sides[index] = index % 2;
      std::swap(sides[index], sides[random() % (index + 1)]);
    }
    const double cohesion = kmeans_.improve(members, sides, 2, least_size_);
    const double gain = cohesion - kmeans_.undivided();
    if (gain <= std::max(best.gain, kLeastGain * static_cast<double>(members.size()))) continue;
    best.gain = gain;
    best.second.clear();
    for (size_t index = 0; index < members.size(); ++index) {
      if (sides[index] != 0) best.second.push_back(members[index]);
    }
  }
  return best;
}

}  // namespace thresher
