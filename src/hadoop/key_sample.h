#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/block.h"

namespace thresher {

// A few keys that stand for a shuffle, from which its reducers get even ranges. Only the balance
// depends on them.
class KeySample {
 public:
  void add(const Block& block);
  void add(const KeySample& other);

  // The bytes of all the blocks.
  uint64_t weight() const;
  // The first key of each range but the first. A key that outweighs a range ends the one it is in.
  std::vector<std::string> boundaries(size_t ranges) const;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.points_);
  }

 private:
  struct Point {
    std::string key;
    uint64_t weight;  // Of the entries from this key to the next.

    template <class Self, class Archive>
    static void members(Self& self, Archive& archive) {
      archive(self.key, self.weight);
    }
  };

  void add(Point point);
  void thin_to(size_t count);

  std::vector<Point> points_;
};

}  // namespace thresher
