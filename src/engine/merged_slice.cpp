#include "engine/merged_slice.h"

#include "engine/block_entry.h"

namespace thresher {

void MergedSlice::load(const SlicePlan& plan, size_t payload_memory) {
  keys_.clear();
  parts_.clear();
  payloads_.clear();
  const auto room_for = [](const Piece& piece) {
    return piece.block->keys.spilled() ? piece.keys_end - piece.keys_begin : 0;
  };
  size_t room_size = 0;
  for (const Piece& piece : plan.pieces) room_size += room_for(piece);
  key_room_.resize(room_size);
  char* room = key_room_.data();
  for (const Piece& piece : plan.pieces) {
    read_entries(plan, piece,
                 piece.block->keys.read(piece.keys_begin, piece.keys_end - piece.keys_begin, room));
    room += room_for(piece);
  }
  read_payloads(payload_memory);
  group();
}

void MergedSlice::read_entries(const SlicePlan& plan, const Piece& piece, std::string_view pages) {
  const size_t first = parts_.size();
  const Origin block_origin = piece.block->origin;
  const auto index = static_cast<uint32_t>(payloads_.size());
  uint64_t payload_offset = piece.payloads_begin;
  bool check_low = true;
  for (ByteReader reader(pages); !reader.empty();) {
    const auto page = reader.fixed<PageHeader>();
    const bool check_high = plan.high && reader.size() == page.key_bytes;
    ByteReader entries(reader.bytes(page.key_bytes));
    std::string_view* key = keys_.extend(page.entries);
    Part* part = parts_.extend(page.entries);
    while (!entries.empty()) {
      const BlockEntry entry = read_block_entry(entries, block_origin);
      *key = entry.key;
      *part = {entry.origin, entry.count, entry.payload_size, payload_offset, index};
      payload_offset += part->payload_size;
      check_low = check_low && *key < plan.low;
      if (check_low) continue;
      if (check_high && *key >= *plan.high) break;
      ++key;
      ++part;
    }
    keys_.truncate(key);
    parts_.truncate(part);
  }
  if (parts_.size() == first) return;
  payloads_.push_back({&piece.block->payloads, parts_[first].payload_offset,
                       parts_.back().payload_offset + parts_.back().payload_size, nullptr});
}

void MergedSlice::read_payloads(size_t payload_memory) {
  uint64_t spilled = 0;
  for (const Payloads& range : payloads_) {
    if (range.blob->spilled()) spilled += range.end - range.begin;
  }
  const bool read_ahead = spilled <= payload_memory;
  payload_room_.resize(read_ahead ? spilled : 0);
  char* room = payload_room_.data();
  for (Payloads& range : payloads_) {
    if (range.blob->spilled() && !read_ahead) continue;
    range.loaded = range.blob->read(range.begin, range.end - range.begin, room).data();
    if (range.blob->spilled()) room += range.end - range.begin;
  }
}

// Sorting the runs as one array beats merging them: the sort is vector code and a heap is branches.
void MergedSlice::group() {
  const std::span<const uint32_t> order = sorter_.sort(keys_);
  sorted_parts_.resize(order.size());
  Part* const sorted = sorted_parts_.data();
  for (size_t index = 0; index < order.size(); ++index) sorted[index] = parts_[order[index]];
  const std::span<const bool> firsts = sorter_.firsts();
  groups_.clear();
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    uint64_t count = sorted[begin].count;
    for (end = begin + 1; end < order.size() && !firsts[end]; ++end) count += sorted[end].count;
    groups_.push_back({keys_[order[begin]], count, {sorted + begin, sorted + end}});
  }
}

std::string_view MergedSlice::payload(const Part& part) {
  const Payloads& range = payloads_[part.piece];
  if (range.loaded == nullptr) {
    return range.blob->read(part.payload_offset, part.payload_size, payload_room_);
  }
  return {range.loaded + (part.payload_offset - range.begin), part.payload_size};
}

}  // namespace thresher
