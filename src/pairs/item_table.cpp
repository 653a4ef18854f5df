#include "pairs/item_table.h"

#include "base/string_sorter.h"

namespace thresher {

std::optional<uint32_t> ItemTable::find(std::string_view name) const {
  for (uint32_t low = 0, high = size(); low < high;) {
    const uint32_t middle = low + ((high - low) / 2);
    const int order = names_[middle].compare(name);
    if (order == 0) return middle;
    if (order < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

void ItemTable::assign(std::span<const std::string_view> names, std::span<const uint64_t> counts,
                       Buffer<uint32_t>* numbers) {
  *this = {};
  counts_.reserve(names.size());
  if (numbers != nullptr) numbers->resize(names.size());
  StringSorter sorter;
  for (const uint32_t index : sorter.sort(names)) {
    if (numbers != nullptr) (*numbers)[index] = size();
    names_.push_back(names[index]);
    counts_.push_back(counts[index]);
  }
}

}  // namespace thresher
