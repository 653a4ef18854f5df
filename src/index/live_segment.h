#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "index/manifest.h"
#include "index/segment.h"

namespace thresher {

// A segment as one commit sees it.
struct LiveSegment : SegmentEntry {
  std::shared_ptr<const Segment> segment;

  // The number of postings whose documents are not deleted.
  uint32_t frequency(const StoredPostings& postings) const;
  // How many documents before `document` are deleted.
  uint32_t deleted_before(uint32_t document) const {
    return static_cast<uint32_t>(std::ranges::lower_bound(deleted, document) - deleted.begin());
  }

  // Calls `visit(cursor, index, document, rank)` for each posting whose document is not deleted.
  // The rank is its number among such documents. For jobs under a memory ceiling.
  template <class Visit>
  void for_postings(const StoredPostings& postings, Visit visit) const {
    uint32_t passed = 0;
    for (PostingsCursor cursor(postings); !cursor.at_end(); cursor.next_block()) {
      const std::span<const uint32_t> documents = cursor.documents();
      for (uint32_t index = 0; index < documents.size(); ++index) {
        const uint32_t document = documents[index];
        if (passed < deleted.size() && deleted[passed] <= document) {
          passed = deleted_before(document);
          if (passed < deleted.size() && deleted[passed] == document) continue;
        }
        visit(cursor, index, document, document - passed);
      }
      segment->note_read(postings.bytes.size() * documents.size() / postings.size);
    }
  }
};

// Maps the segments of a manifest, except those that `open` already has.
std::vector<LiveSegment> open_segments(const std::string& folder, std::vector<SegmentEntry> entries,
                                       std::span<const LiveSegment> open = {});

}  // namespace thresher
