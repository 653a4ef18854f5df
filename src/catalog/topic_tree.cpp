#include "catalog/topic_tree.h"

#include <algorithm>
#include <numeric>

#include "catalog/division.h"

namespace thresher {
namespace {

// A centre keeps its heaviest terms: this many for each image, which bounds a level's memory by the
// size of the sample.
constexpr size_t kCentreTermsForEachImage = 4;

struct Range {
  uint32_t begin;
  uint32_t end;
};

// Keeps the `count` heaviest, heaviest first.
void keep_heaviest(Buffer<Feature>& features, size_t count) {
  const auto heavier = [](Feature left, Feature right) {
    return left.weight > right.weight || (left.weight == right.weight && left.term < right.term);
  };
  if (features.size() > count) {
    std::ranges::nth_element(features, features.begin() + count, heavier);
    features.resize(count);
  }
  std::ranges::sort(features, heavier);
}

// The terms by how much more they weigh in an image of `part`, on average, than in its siblings'.
Buffer<Feature> contrast(const Division& division, size_t part, size_t size) {
  const auto inside = static_cast<float>(size);
  const auto outside = static_cast<float>(std::max<size_t>(division.part_of().size() - size, 1));
  Buffer<Feature> features;
  for (uint32_t index = 0; index < division.terms().size(); ++index) {
    const std::span<const float> sums = division.sums(index);
    const float others = std::accumulate(sums.begin(), sums.end(), 0.0F) - sums[part];
    const float weight = (sums[part] / inside) - (others / outside);
    if (weight > 1e-6F) features.push_back({division.terms()[index], weight});
  }
  return features;
}

Buffer<Feature> centre(const Division& division, size_t part) {
  Buffer<Feature> features;
  for (uint32_t index = 0; index < division.terms().size(); ++index) {
    const auto weight = static_cast<float>(division.sums(index)[part] / division.length(part));
    if (weight > 1e-6F) features.push_back({division.terms()[index], weight});
  }
  return features;
}

}  // namespace

// What dividing a node gives.
struct TopicTree::Growth {
  Buffer<Node> children;
  std::vector<Buffer<uint32_t>> members;  // Of each.
  Buffer<CentreWeight> centres;
};

TopicTree::TopicTree(Runner& runner, const Images& sample, size_t terms, const TreeShape& shape)
    : terms_(terms), nodes_(1, Node()), sample_leaves_(sample.size(), 0) {
  // The members of each node of one level.
  std::vector<Buffer<uint32_t>> level(1);
  level[0].resize(sample.size());
  std::iota(level[0].begin(), level[0].end(), 0);
  nodes_[0].labels = grow(0, sample, level[0], 1, sample.size()).children[0].labels;

  for (size_t depth = 0; depth < shape.depth && !level.empty(); ++depth) {
    const auto first = static_cast<uint32_t>(nodes_.size() - level.size());
    std::vector<uint32_t> large;
    for (uint32_t index = 0; index < level.size(); ++index) {
      if (level[index].size() > shape.topic_size) large.push_back(index);
    }
    std::vector<Growth> growths(large.size());
    const auto divide = [&](Task& task) {
      const uint32_t index = large[task.number()];
      growths[task.number()] =
          grow(first + index, sample, level[index], shape.branches, shape.topic_size);
    };
    runner.for_each("clustering", large.size(), divide, {});

    level.clear();
    for (Growth& growth : growths) {
      if (growth.children.size() < 2) continue;
      Node& node = nodes_[growth.children[0].parent];
      node.first_child = static_cast<uint32_t>(nodes_.size());
      node.children = static_cast<uint32_t>(growth.children.size());
      node.centres_begin = static_cast<uint32_t>(centres_.size());
      centres_.append(growth.centres);
      node.centres_end = static_cast<uint32_t>(centres_.size());
      for (uint32_t child = 0; child < node.children; ++child) {
        for (const uint32_t member : growth.members[child]) {
          sample_leaves_[member] = node.first_child + child;
        }
        level.push_back(std::move(growth.members[child]));
      }
      nodes_.append(growth.children);
    }
  }
}

TopicTree::Growth TopicTree::grow(uint32_t node, const Images& sample,
                                  std::span<const uint32_t> members, size_t most_parts,
                                  size_t part_size) {
  const Division division(sample, members, most_parts, part_size);
  Growth growth{.members = std::vector<Buffer<uint32_t>>(division.parts())};
  for (size_t index = 0; index < members.size(); ++index) {
    growth.members[division.part_of()[index]].push_back(members[index]);
  }
  for (uint32_t part = 0; part < division.parts(); ++part) {
    const size_t size = growth.members[part].size();
    Buffer<Feature> features = contrast(division, part, size);
    keep_heaviest(features, kLabels);
    Node child{.parent = node};
    child.labels.fill(kNone);
    std::ranges::transform(features, child.labels.begin(), &Feature::term);
    growth.children.push_back(child);

    features = centre(division, part);
    keep_heaviest(features, std::max(kCentreTermsForEachImage * size, Images::kTerms / 2));
    for (const Feature feature : features) {
      growth.centres.push_back({feature.term, part, feature.weight});
    }
  }
  std::ranges::sort(growth.centres, {},
                    [](CentreWeight weight) { return (weight.term << 8) | weight.child; });
  return growth;
}

// The index among the children of `node` of the one that `leaf` is under.
uint32_t TopicTree::child_toward(uint32_t node, uint32_t leaf) const {
  while (nodes_[leaf].parent != node) leaf = nodes_[leaf].parent;
  return leaf - nodes_[node].first_child;
}

void TopicTree::place(const Images& images, std::span<Placement> placements) const {
  // The images that wait at each node, as linked lists. A node's centres are laid out by term once
  // for all of them.
  Buffer<uint32_t> waiting(nodes_.size(), kNone);
  Buffer<uint32_t> next(images.size());
  for (uint32_t image = 0; image < images.size(); ++image) {
    if (!images[image].empty()) next[image] = std::exchange(waiting[0], image);
  }
  Buffer<Range> by_term(terms_, {0, 0});
  Buffer<float> cosines;

  for (uint32_t index = 0; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    if (node.children == 0) {
      for (uint32_t image = waiting[index]; image != kNone; image = next[image]) {
        placements[image].node = index;
      }
    }
    if (node.children == 0 || waiting[index] == kNone) continue;

    for (uint32_t entry = node.centres_begin; entry < node.centres_end; ++entry) {
      Range& range = by_term[centres_[entry].term];
      range = {range.end <= node.centres_begin ? entry : range.begin, entry + 1};
    }
    for (uint32_t image = waiting[index]; image != kNone;) {
      cosines.assign(node.children, 0);
      for (const Feature feature : images[image]) {
        // What earlier nodes left lies wholly before this one's centres.
        const Range range = by_term[feature.term];
        for (uint32_t entry = std::max(range.begin, node.centres_begin); entry < range.end;
             ++entry) {
          cosines[centres_[entry].child] += feature.weight * centres_[entry].weight;
        }
      }
      Placement& placement = placements[image];
      const auto child =
          placement.node == kNone
              ? static_cast<uint32_t>(std::ranges::max_element(cosines) - cosines.begin())
              : child_toward(index, placement.node);
      placement.similarity = cosines[child];
      image = std::exchange(next[image], std::exchange(waiting[node.first_child + child], image));
    }
  }
}

}  // namespace thresher
