#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/live_segment.h"

namespace thresher {

// The keys from `low` up to `high`, or to the end if that is empty.
struct KeyRange {
  std::string low;
  std::string high;
};

// Cuts all keys into ranges that are each about a task's worth of work.
std::vector<KeyRange> key_ranges(std::span<const LiveSegment> segments);

// Walks the keys of several segments together, in byte order.
class KeyMerger {
 public:
  struct Holder {
    size_t segment;  // Its index.
    DictionaryEntry entry;
  };

  // Starts before the first key.
  explicit KeyMerger(std::span<const LiveSegment> segments, const KeyRange& range = {});

  // False at the end.
  bool next();
  const std::string& key() const { return key_; }
  // In the order of their segments.
  std::span<const Holder> holders() const { return holders_; }

 private:
  std::span<const LiveSegment> segments_;
  std::string high_;
  std::vector<DictionaryCursor> cursors_;
  std::string key_;
  std::vector<Holder> holders_;
};

}  // namespace thresher
