#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "index/live_segment.h"

namespace thresher {

struct SegmentRange {
  size_t first;
  size_t count;
};

// The adjacent segments to rewrite as one next, if any.
//
// A segment merges with all those after it once they are three times its size. A merge has to make
// its largest member half as large again, so a document is rewritten a logarithmic number of times,
// and a logarithmic number of segments remain. Deleted documents may be 5% of a segment.
inline std::optional<SegmentRange> next_merge(std::span<const LiveSegment> segments) {
  constexpr uint64_t kLeastSize = 16 * kKiB;  // Smaller ones cost no less to search.
  std::optional<SegmentRange> merge;
  uint64_t after = 0;
  uint64_t largest = 0;
  for (size_t index = segments.size(); index-- > 0;) {
    const SegmentEntry& entry = segments[index];
    const uint64_t size =
        std::max(entry.file.bytes / entry.file.documents * entry.live_documents(), kLeastSize);
    largest = std::max(largest, size);
    if (after >= 3 * size && 2 * (after + size) >= 3 * largest) {
      merge = {index, segments.size() - index};
    }
    after += size;
  }
  for (size_t index = 0; !merge && index < segments.size(); ++index) {
    if (20 * segments[index].deleted.size() > segments[index].file.documents) merge = {index, 1};
  }
  return merge;
}

}  // namespace thresher
