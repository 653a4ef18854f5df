// Feature counts on their way through a shuffle. Keys are hashes, so their top bits deal them
// evenly into buckets. A block has one entry for a bucket, and nothing is sorted until it has been
// summed.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "classify/feature_counts.h"
#include "classify/key_table.h"
#include "engine/stage.h"

namespace thresher {

// Counts the features of messages, one label after another.
class TallyWriter {
 public:
  explicit TallyWriter(Shuffle& shuffle) : shuffle_(shuffle) {}

  // The messages that follow have this label, and `bytes` of text in all.
  void start_label(std::string_view label, size_t bytes, Task& task);
  // Takes some or all of a message.
  void add(std::span<const FeatureKey> keys);
  void end_message(Task& task);
  // Emits all that has been counted.
  void flush(Task& task);

 private:
  struct Tally {
    FeatureKey key;
    uint32_t occurrences;
    uint32_t messages;
    uint32_t last_message;
    uint32_t label;  // In labels_.
  };

  Shuffle& shuffle_;
  KeyTable table_;    // Of the present label.
  size_t first_ = 0;  // Its first tally.
  Buffer<Tally> tallies_;
  Buffer<uint64_t> labels_;  // Their hashes.
  Buffer<uint32_t> numbers_;
  uint32_t message_ = 1;
};

struct LabelTally {
  uint32_t label;
  uint64_t occurrences;
  uint64_t messages;
};

// Sums what TallyWriters emitted.
class TallyReader {
 public:
  using Visit = std::function<void(FeatureKey, std::span<const LabelTally>)>;

  explicit TallyReader(const Labels& labels);

  // Visits the slice's features that are in `least_messages` or more, in order of key, each with
  // its tallies in order of label.
  void read(Slice& slice, uint64_t least_messages, const Visit& visit);

 private:
  // The sums of a feature are a chain, with a link for each of its labels.
  struct Link {
    LabelTally tally;
    uint32_t next;
  };
  struct Feature {
    FeatureKey key;
    uint64_t messages;
    uint32_t first_link;
  };

  void add(std::string_view payload);

  std::unordered_map<uint64_t, uint32_t> labels_;  // By hash.
  KeyTable table_;
  KeyTable link_table_;  // Of a feature's number above a label.
  Buffer<Feature> features_;
  Buffer<Link> links_;
  Buffer<FeatureKey> keys_;
  Buffer<LabelTally> tallies_;
  Buffer<uint32_t> numbers_;
};

}  // namespace thresher
