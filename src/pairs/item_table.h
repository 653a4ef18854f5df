#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/string_list.h"

namespace thresher {

// Items, numbered in byte order of their names, with the number of orders that hold each.
class ItemTable {
 public:
  // Names must come in byte order.
  void add(std::string_view name, uint64_t count) {
    names_.push_back(name);
    counts_.push_back(count);
  }

  uint32_t size() const { return static_cast<uint32_t>(names_.size()); }
  std::string_view name(uint32_t item) const { return names_[item]; }
  uint64_t count(uint32_t item) const { return counts_[item]; }

  // The first item from `start` on whose name is not before `name`. Quickest if that is near.
  uint32_t lower_bound(std::string_view name, uint32_t start) const;
  std::optional<uint32_t> find(std::string_view name) const;

 private:
  StringList names_;
  Buffer<uint64_t> counts_;
};

}  // namespace thresher
