#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/block_store.h"

namespace thresher {

// The pages of one block that may hold keys of a slice.
struct Piece {
  const StoredBlock* block;
  uint64_t keys_begin;
  uint64_t keys_end;
  uint64_t payloads_begin;
};

struct SlicePlan {
  std::string low;
  std::optional<std::string> high;  // Excluded; unset in the last slice.
  std::vector<Piece> pieces;        // In block order.
  uint64_t weight = 0;
};

// What entries cost a reducer, in bytes: themselves, and the means to sort and group them.
uint64_t weight_of(const StoredBlock& block);

// The most blocks whose key ranges hold one key. Each costs every slice there a page or more.
size_t greatest_overlap(std::span<const StoredBlock* const> blocks);

// Cuts blocks into ranges of keys, reading only the first key of each page. Not thread-safe.
class SlicePlanner {
 public:
  // `blocks` are in block order, and outlive the planner.
  explicit SlicePlanner(std::span<const StoredBlock* const> blocks);

  // The next range, with about `weight` unless one key alone has more. Unset at the end.
  std::optional<SlicePlan> next(uint64_t weight);

 private:
  struct Cursor {
    Piece taken;            // Its end is where the next page starts.
    Piece last_page;        // Which may hold keys of the next slice too.
    uint64_t payloads_end;  // Of the pages taken.
    std::string next_key;
  };

  uint64_t take_page(uint32_t index);
  auto later_first() const;

  std::vector<Cursor> cursors_;
  std::vector<uint32_t> heap_;     // The cursors with pages left.
  std::vector<uint32_t> started_;  // The cursors that may have keys in the next slice.
  std::string low_;
  Bytes room_;
};

}  // namespace thresher
