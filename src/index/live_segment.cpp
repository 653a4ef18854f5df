#include "index/live_segment.h"

namespace thresher {

uint32_t LiveSegment::frequency(const StoredPostings& postings) const {
  uint32_t live = postings.size;
  if (live == 0 || deleted.empty()) return live;
  PostingsCursor cursor(postings);
  for (auto next = deleted.begin(); next != deleted.end() && cursor.skip_to(*next);) {
    const auto end = std::upper_bound(next, deleted.end(), cursor.last());
    if (end - next > cursor.size()) {
      for (const uint32_t document : cursor.documents()) {
        live -= static_cast<uint32_t>(std::binary_search(next, end, document));
      }
      next = end;
    }
    for (; next != end; ++next) {
      live -= static_cast<uint32_t>(cursor.find(*next) != PostingsCursor::kAbsent);
    }
  }
  return live;
}

std::vector<LiveSegment> open_segments(const std::string& folder, std::vector<SegmentEntry> entries,
                                       std::span<const LiveSegment> open) {
  std::vector<LiveSegment> segments;
  for (SegmentEntry& entry : entries) {
    const auto known = std::ranges::find_if(open, [&entry](const LiveSegment& other) {
      return other.number == entry.number && other.file == entry.file;
    });
    std::shared_ptr<const Segment> segment =
        known != open.end()
            ? known->segment
            : std::make_shared<const Segment>(segment_path(folder, entry.number), entry.file);
    segments.push_back({std::move(entry), std::move(segment)});
  }
  return segments;
}

}  // namespace thresher
