#include "pairs/item_table.h"

#include "base/string_sorter.h"

namespace thresher {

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
