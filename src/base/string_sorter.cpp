#include "base/string_sorter.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "base/encoding.h"

namespace thresher {
namespace {

using Key = hwy::uint128_t;

constexpr size_t kKeyBytes = 11;
constexpr size_t kFewKeys = 32;

// From the highest bits down: eleven bytes padded with zeros, how many are real (twelve if more
// follow), and the string's index.
Key make_key(std::string_view text, uint32_t index) {
  // Overlapping loads cover any length without a copy.
  const char* const bytes = text.data();
  const size_t size = std::min(text.size(), kKeyBytes);
  const auto four = [bytes](size_t place) {
    return uint64_t{big_endian(load<uint32_t>(bytes + place))};
  };
  const auto one = [bytes](size_t place) {
    return uint64_t{load<uint8_t>(bytes + place)} << (56 - (8 * place));
  };
  Key key{};
  if (size >= 4) {
    const size_t high = std::min<size_t>(size, 8);
    key.hi = (four(0) << 32) | (four(high - 4) << (8 * (8 - high)));
    key.lo = (four(size - 4) << 32) << (8 * (4 - (size - high)));
  } else if (size != 0) {
    key.hi = one(0) | one(size / 2) | one(size - 1);
  }
  key.lo |= (std::min(text.size(), kKeyBytes + 1) << 32) | index;
  return key;
}

uint32_t index_of(const Key& key) { return static_cast<uint32_t>(key.lo); }
bool has_more(const Key& key) { return ((key.lo >> 32) & 0xFF) > kKeyBytes; }
bool same_bytes(const Key& a, const Key& b) { return a.hi == b.hi && a.lo >> 32 == b.lo >> 32; }

// Keys whose strings agree on their first `depth` bytes.
struct Tie {
  size_t begin;
  size_t end;
  size_t depth;
};

}  // namespace

struct StringSorter::State {
  hwy::Sorter sorter;
  Buffer<Key> keys;
  Buffer<Tie> ties;
  Buffer<uint32_t> order;
  Buffer<bool> firsts;
};

StringSorter::StringSorter() : state_(std::make_unique<State>()) {}

StringSorter::~StringSorter() = default;

std::span<const uint32_t> StringSorter::sort(std::span<const std::string_view> strings) {
  auto& [sorter, keys, ties, order, firsts] = *state_;
  keys.resize(strings.size());
  for (size_t index = 0; index < keys.size(); ++index) keys[index].lo = index;
  firsts.assign(keys.size(), false);
  ties.assign(1, {0, keys.size(), 0});
  while (!ties.empty()) {
    const Tie tie = ties.back();
    ties.resize(ties.size() - 1);
    const std::span<Key> range(keys.data() + tie.begin, tie.end - tie.begin);
    for (Key& key : range) key = make_key(strings[index_of(key)].substr(tie.depth), index_of(key));
    if (range.size() <= kFewKeys) {
      std::ranges::sort(range, [](const Key& a, const Key& b) { return a < b; });
    } else {
      sorter(range.data(), range.size(), hwy::SortAscending());
    }
    for (size_t begin = tie.begin, end = begin; begin < tie.end; begin = end) {
      firsts[begin] = true;
      while (end < tie.end && same_bytes(keys[begin], keys[end])) ++end;
      if (end - begin > 1 && has_more(keys[begin])) {
        ties.push_back({begin, end, tie.depth + kKeyBytes});
      }
    }
  }
  order.resize(keys.size());
  std::ranges::transform(keys, order.begin(), index_of);
  return order;
}

std::span<const bool> StringSorter::firsts() const { return state_->firsts; }

size_t StringSorter::memory() const {
  return state_->keys.memory() + state_->ties.memory() + state_->order.memory() +
         state_->firsts.memory();
}

}  // namespace thresher
