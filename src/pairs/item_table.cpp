#include "pairs/item_table.h"

#include <algorithm>

namespace thresher {

uint32_t ItemTable::lower_bound(std::string_view name, uint32_t start) const {
  size_t low = start;
  size_t high = start;
  for (size_t step = 1; high < size() && names_[high] < name; step *= 2) {
    low = high + 1;
    high = std::min<size_t>(high + step, size());
  }
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (names_[middle] < name) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return static_cast<uint32_t>(low);
}

std::optional<uint32_t> ItemTable::find(std::string_view name) const {
  const uint32_t item = lower_bound(name, 0);
  return item < size() && names_[item] == name ? std::optional(item) : std::nullopt;
}

}  // namespace thresher
