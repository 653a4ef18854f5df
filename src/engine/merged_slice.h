#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/string_sorter.h"
#include "engine/slice.h"
#include "engine/slice_planner.h"

namespace thresher {

// Reads and groups the entries of one SlicePlan after another. Not thread-safe.
class MergedSlice final : public Slice {
 public:
  // Spilled payloads are read ahead if they fit in `payload_memory`, and else one at a time.
  void load(const SlicePlan& plan, size_t payload_memory);

  std::span<const Group> groups() const override { return groups_; }
  std::string_view payload(const Part& part) override;

 private:
  struct Payloads {
    const Blob* blob;
    uint64_t begin;
    uint64_t end;
    const char* loaded;  // The byte at `begin`, if it is in memory.
  };

  void read_entries(const SlicePlan& plan, const Piece& piece, std::string_view pages);
  void read_payloads(size_t payload_memory);
  void group();

  Bytes key_room_;
  Bytes payload_room_;
  Buffer<Payloads> payloads_;  // By piece.
  Buffer<std::string_view> keys_;
  Buffer<Part> parts_;
  StringSorter sorter_;
  Buffer<Part> sorted_parts_;
  Buffer<Group> groups_;
};

}  // namespace thresher
