#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace thresher {

// Sorts strings in byte order, as 128-bit integers that hold eleven bytes each. Reuse one sorter to
// reuse its memory. Not thread-safe.
class StringSorter {
 public:
  StringSorter();
  ~StringSorter();
  StringSorter(const StringSorter&) = delete;
  StringSorter& operator=(const StringSorter&) = delete;

  // The indices of `strings` in sorted order; equal strings keep theirs. Valid until the next call.
  std::span<const uint32_t> sort(std::span<const std::string_view> strings);
  // For each place in that order, whether its string differs from the one before.
  std::span<const bool> firsts() const;

  size_t memory() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace thresher
