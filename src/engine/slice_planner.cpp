#include "engine/slice_planner.h"

#include <algorithm>
#include <utility>

namespace thresher {
namespace {

constexpr uint64_t kEntryWeight = 40;

}  // namespace

uint64_t weight_of(const StoredBlock& block) {
  return block.keys.size() + block.payloads.size() + (block.entries * kEntryWeight);
}

size_t greatest_overlap(std::span<const StoredBlock* const> blocks) {
  std::vector<std::pair<std::string_view, bool>> edges;  // With whether it is a block's end.
  for (const StoredBlock* block : blocks) {
    if (block->first_key == block->last_key) continue;  // Read once, by one slice.
    edges.emplace_back(block->first_key, false);
    edges.emplace_back(block->last_key, true);
  }
  std::ranges::sort(edges);
  size_t open = 0;
  size_t greatest = 0;
  for (const auto& [key, is_end] : edges) {
    open = is_end ? open - 1 : open + 1;
    greatest = std::max(greatest, open);
  }
  return greatest;
}

auto SlicePlanner::later_first() const {
  return [this](uint32_t a, uint32_t b) { return cursors_[a].next_key > cursors_[b].next_key; };
}

SlicePlanner::SlicePlanner(std::span<const StoredBlock* const> blocks) {
  for (const StoredBlock* block : blocks) {
    heap_.push_back(static_cast<uint32_t>(cursors_.size()));
    cursors_.push_back(
        {.taken = {block, 0, 0, 0}, .payloads_end = 0, .next_key = block->first_key});
  }
  std::ranges::make_heap(heap_, later_first());
}

// Pages are taken in order of their first keys, and a slice ends at the first key of a page that
// was left. So of each block's pages, only the last one taken can reach into the next slice.
std::optional<SlicePlan> SlicePlanner::next(uint64_t weight) {
  if (heap_.empty()) return std::nullopt;
  SlicePlan plan{.low = low_};
  for (std::string last_key; !heap_.empty();) {
    const uint32_t index = heap_.front();
    if (plan.weight >= weight && cursors_[index].next_key != last_key) {
      plan.high = low_ = cursors_[index].next_key;
      break;
    }
    std::ranges::pop_heap(heap_, later_first());
    last_key = cursors_[index].next_key;
    plan.weight += take_page(index);
    const Piece& taken = cursors_[index].taken;
    if (taken.keys_end == taken.block->keys.size()) {
      heap_.pop_back();
    } else {
      std::ranges::push_heap(heap_, later_first());
    }
  }

  std::ranges::sort(started_);
  for (const uint32_t index : started_) {
    Cursor& cursor = cursors_[index];
    plan.pieces.push_back(std::exchange(cursor.taken, cursor.last_page));
  }
  std::erase_if(started_,
                [this](uint32_t index) { return cursors_[index].taken.block->last_key < low_; });
  return plan;
}

uint64_t SlicePlanner::take_page(uint32_t index) {
  Cursor& cursor = cursors_[index];
  const Blob& keys = cursor.taken.block->keys;
  const uint64_t begin = cursor.taken.keys_end;
  if (begin == 0) started_.push_back(index);
  const auto page = load<PageHeader>(keys.read(begin, sizeof(PageHeader), room_).data());
  const uint64_t end = begin + sizeof page + page.key_bytes;
  cursor.last_page = {cursor.taken.block, begin, end, cursor.payloads_end};
  cursor.taken.keys_end = end;
  cursor.payloads_end += page.payload_bytes;

  if (end < keys.size()) {
    // One short read finds the next page's first key, unless that is long.
    const uint64_t entry = end + sizeof page;
    const std::string_view start =
        keys.read(entry, std::min<uint64_t>(64, keys.size() - entry), room_);
    ByteReader reader(start);
    const uint64_t size = reader.varint();
    cursor.next_key = size <= reader.size()
                          ? reader.bytes(size)
                          : keys.read(entry + start.size() - reader.size(), size, room_);
  }
  return page.key_bytes + page.payload_bytes + (page.entries * kEntryWeight);
}

}  // namespace thresher
