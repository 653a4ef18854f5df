#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/string_list.h"

namespace thresher {

// Items, numbered in byte order of their names, with the number of orders that hold each.
class ItemTable {
 public:
  // Takes distinct names in any order. `numbers` receives the number that each is given.
  void assign(std::span<const std::string_view> names, std::span<const uint64_t> counts,
              Buffer<uint32_t>* numbers = nullptr);

  uint32_t size() const { return static_cast<uint32_t>(names_.size()); }
  std::string_view name(uint32_t item) const { return names_[item]; }
  uint64_t count(uint32_t item) const { return counts_[item]; }

 private:
  StringList names_;
  Buffer<uint64_t> counts_;
};

}  // namespace thresher
