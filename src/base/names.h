#pragma once

#include <string_view>

namespace thresher {

// What users call one value of an enum. Each such enum has a constant table of these.
template <class Enum>
struct Named {
  std::string_view name;
  Enum value;
};

template <class Table, class Enum>
constexpr std::string_view name_of(const Table& table, Enum value) {
  for (const Named<Enum>& entry : table) {
    if (entry.value == value) return entry.name;
  }
  return {};
}

}  // namespace thresher
