#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "catalog/images.h"
#include "engine/stage.h"

namespace thresher {

struct TreeShape {
  size_t branches;    // Subtopics of a topic, at most.
  size_t depth;       // Levels below the root, at most.
  size_t topic_size;  // A topic of no more images is not divided.
};

// Where a document belongs.
struct Placement {
  uint32_t node;
  float similarity;  // Its cosine with that node's centre.
};

// Topics learnt from a sample of images. Immutable, so thread-safe.
class TopicTree {
 public:
  static constexpr size_t kLabels = 5;
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Node {
    uint32_t parent = kNone;
    uint32_t first_child = 0;  // Children are consecutive, and come after their parent.
    uint32_t children = 0;
    // The terms that best tell it from its siblings; kNone where there are too few.
    std::array<uint32_t, kLabels> labels{};
    // The part of centres_ that holds its children's.
    uint32_t centres_begin = 0;
    uint32_t centres_end = 0;
  };

  // No image of `sample` is empty, and its terms are below `terms`.
  TopicTree(Runner& runner, const Images& sample, size_t terms, const TreeShape& shape);

  // The root is the first.
  std::span<const Node> nodes() const { return nodes_; }
  // The leaf that each image of the sample was clustered in.
  std::span<const uint32_t> sample_leaves() const { return sample_leaves_; }

  // Takes each image down to a leaf, at each level by the nearest centre. If its placement names a
  // leaf rather than kNone, it goes there. An empty image stays at kNone.
  void place(const Images& images, std::span<Placement> placements) const;

 private:
  // One weight of one child's centre. A node's are in order of their terms.
  struct CentreWeight {
    uint32_t term : 24;
    uint32_t child : 8;
    float weight;
  };
  struct Growth;

  static Growth grow(uint32_t node, const Images& sample, std::span<const uint32_t> members,
                     size_t most_parts, size_t part_size);
  uint32_t child_toward(uint32_t node, uint32_t leaf) const;

  size_t terms_;
  Buffer<Node> nodes_;
  Buffer<CentreWeight> centres_;
  Buffer<uint32_t> sample_leaves_;
};

}  // namespace thresher
