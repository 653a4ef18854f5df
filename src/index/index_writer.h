#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/stage.h"
#include "index/index_folder.h"
#include "index/live_segment.h"
#include "index/segment_builder.h"
#include "input/input_options.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kReplaced = "replaced";
}

enum class WriteMode : uint8_t {
  kCreate,   // Refuses an index that exists.
  kReplace,  // Starts empty, whatever exists.
  kAppend,   // Starts from the index that exists, or else empty.
  kChange,   // Starts from the index, which must exist.
};

// The one writer of an index. Readers see nothing of its changes until commit(), and then all of
// them; without commit() the index stays as it was. Drop it after any exception. Not thread-safe.
class IndexWriter {
 public:
  // `settings` are for an index that starts empty. Throws Error if another writer has the folder.
  IndexWriter(const std::string& folder, WriteMode mode, IndexSettings settings = {});

  const IndexSettings& settings() const { return settings_; }
  uint64_t documents() const;
  size_t segments() const { return segments_.size(); }

  // Adds the runner's input after the other documents, and deletes those that had the same ids,
  // which it counts as counter::kReplaced. Throws DuplicateId.
  void add(Runner& runner);
  // False if no document has this id.
  bool remove(std::string_view id);
  // Merges what is due, and makes the changes durable.
  void commit(Runner& runner);

 private:
  uint64_t remove_replaced(const Segment& added);
  void settle_deletions();

  IndexFolder folder_;
  IndexSettings settings_;
  std::vector<LiveSegment> segments_;
  std::vector<Buffer<uint32_t>> removed_;  // By segment: not yet among its deleted documents.
};

// The same fault, with the places of its two records. It reads `input` again to find them, and
// leaves the numbers if that cannot be done.
DuplicateId with_places(const DuplicateId& fault, const InputOptions& input, size_t threads);

}  // namespace thresher
