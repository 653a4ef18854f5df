#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/string_list.h"

namespace thresher {

inline constexpr size_t kLargestBasket = 10'000;  // In distinct items.

// Consecutive baskets, with their items numbered from zero.
struct Baskets {
  static constexpr size_t kMost = size_t{1} << 16;

  std::span<const std::string_view> names;  // By number. Some may be in no basket.
  std::span<const uint32_t> items;          // Each basket's distinct items, basket after basket.
  std::span<const uint32_t> ends;           // Of each basket in `items`.
  const StringList* ids = nullptr;          // Of each basket, if they were asked for.
  std::span<const bool> id_is_place;        // Beside each id: it is only "path:line".

  size_t size() const { return ends.size(); }
  std::span<const uint32_t> operator[](size_t index) const {
    const uint32_t begin = index == 0 ? 0 : ends[index - 1];
    return items.subspan(begin, ends[index] - begin);
  }
};

// The pairs in a basket of `size` items.
constexpr uint64_t pairs_among(uint64_t size) { return size * (size - 1) / 2; }

}  // namespace thresher
