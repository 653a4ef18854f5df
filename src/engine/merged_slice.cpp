#include "engine/merged_slice.h"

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
  const auto block_origin = static_cast<uint64_t>(piece.block->origin);
  uint64_t payload_offset = piece.payloads_begin;
  for (ByteReader reader(pages); !reader.empty();) {
    const auto page = reader.fixed<PageHeader>();
    const bool check_high = plan.high && reader.size() == page.key_bytes;
    for (uint32_t left = page.entries; left > 0; --left) {
      const std::string_view key = reader.string();
      Part part{.count = reader.varint(),
                .payload_size = reader.varint(),
                .payload_offset = payload_offset,
                .piece = static_cast<uint32_t>(payloads_.size())};
      part.origin = Origin{reader.varint() ^ block_origin};
      payload_offset += part.payload_size;
      if (parts_.size() == first && key < plan.low) continue;
      if (check_high && key >= *plan.high) {
        reader = ByteReader({});
        break;
      }
      keys_.push_back(key);
      parts_.push_back(part);
    }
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
  groups_.clear();
  for (size_t index = 0; index < order.size(); ++index) {
    const Part& part = sorted_parts_[index] = parts_[order[index]];
    const std::string_view key = keys_[order[index]];
    if (groups_.empty() || groups_.back().key != key) groups_.push_back({key, 0, {&part, 0}});
    Group& group = groups_.back();
    group.count += part.count;
    group.parts = {group.parts.data(), group.parts.size() + 1};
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
