#include "index/key_merger.h"

namespace thresher {

// It goes by the largest segment.
std::vector<KeyRange> key_ranges(std::span<const LiveSegment> segments) {
  constexpr uint64_t kKeyCost = 16;  // In bytes of postings.
  std::vector<KeyRange> ranges(1);
  if (segments.empty()) return ranges;
  const Segment& largest = *std::ranges::max_element(segments, {}, [](const LiveSegment& live) {
                              return live.file.bytes;
                            })->segment;
  const uint64_t step = std::max(128 * kKiB, largest.section(kPostingsSection).size() / 4096);
  largest.reading([&] {
    uint64_t keys = 0;
    uint64_t next = step;
    for (DictionaryCursor cursor(largest.dictionary(), ""); !cursor.at_end(); cursor.next()) {
      largest.note_read(cursor.key().size());
      const uint64_t cost = cursor.entry().offset + (kKeyCost * keys++);
      if (cost < next) continue;
      next = cost + step;
      ranges.back().high = cursor.key();
      ranges.push_back({std::string(cursor.key())});
    }
  });
  return ranges;
}

KeyMerger::KeyMerger(std::span<const LiveSegment> segments, const KeyRange& range)
    : segments_(segments), high_(range.high) {
  for (const LiveSegment& live : segments) {
    live.segment->reading([&] { cursors_.emplace_back(live.segment->dictionary(), range.low); });
  }
}

// An index has few segments, so a heap would gain nothing.
bool KeyMerger::next() {
  holders_.clear();
  for (size_t index = 0; index < cursors_.size(); ++index) {
    const DictionaryCursor& cursor = cursors_[index];
    if (cursor.at_end()) continue;
    const int order =
        holders_.empty() ? 0 : cursor.key().compare(cursors_[holders_[0].segment].key());
    if (order < 0) holders_.clear();
    if (order <= 0) holders_.push_back({index, cursor.entry()});
  }
  if (holders_.empty()) return false;
  key_ = cursors_[holders_[0].segment].key();
  if (!high_.empty() && key_ >= high_) return false;
  for (const Holder& holder : holders_) {
    const Segment& segment = *segments_[holder.segment].segment;
    segment.reading([&] { cursors_[holder.segment].next(); });
    segment.note_read(key_.size());
  }
  return true;
}

}  // namespace thresher
