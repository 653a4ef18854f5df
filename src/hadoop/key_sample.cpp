#include "hadoop/key_sample.h"

#include <algorithm>

namespace thresher {
namespace {

constexpr size_t kPointsKept = 4096;
constexpr size_t kLongestKey = 64;

}  // namespace

void KeySample::add(const Block& block) {
  for (ByteReader pages(view(block.keys)); !pages.empty();) {
    const auto page = pages.fixed<PageHeader>();
    const std::string_view key = ByteReader(pages.bytes(page.key_bytes)).string();
    add({std::string(key.substr(0, kLongestKey)), page.key_bytes + page.payload_bytes});
  }
}

void KeySample::add(const KeySample& other) {
  for (const Point& point : other.points_) add(point);
}

void KeySample::add(Point point) {
  points_.push_back(std::move(point));
  if (points_.size() >= 4 * kPointsKept) thin_to(kPointsKept);
}

uint64_t KeySample::weight() const {
  uint64_t weight = 0;
  for (const Point& point : points_) weight += point.weight;
  return weight;
}

// Joins neighbours, until each point has its share of the weight that the earlier ones left.
void KeySample::thin_to(size_t count) {
  std::ranges::sort(points_, {}, &Point::key);
  uint64_t left = weight();
  std::vector<Point> kept;
  std::string last_key;
  for (Point& point : points_) {
    const bool is_full = !kept.empty() && kept.size() < count && point.key != last_key &&
                         kept.back().weight >= left / (count - kept.size() + 1);
    if (is_full) left -= kept.back().weight;
    if (is_full || kept.empty()) kept.push_back({point.key, 0});
    kept.back().weight += point.weight;
    last_key = std::move(point.key);
  }
  points_ = std::move(kept);
}

std::vector<std::string> KeySample::boundaries(size_t ranges) const {
  KeySample thinned = *this;
  thinned.thin_to(ranges);
  std::vector<std::string> keys;
  for (size_t range = 1; range < thinned.points_.size(); ++range) {
    keys.push_back(thinned.points_[range].key);
  }
  return keys;
}

}  // namespace thresher
