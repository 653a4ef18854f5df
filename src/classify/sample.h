// The messages that the SVM and the calibration see: the distinct ones with the least hashes, for
// as long as they fit in TrainOptions::sample_size. No split of the input changes which those are.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "classify/feature_counts.h"
#include "classify/key_table.h"
#include "classify/options.h"
#include "engine/stage.h"

namespace thresher {

// A mapper's part: emits the messages that may be in the sample.
class SampleWriter {
 public:
  SampleWriter(Shuffle& shuffle, uint64_t sample_size) : shuffle_(shuffle), size_(sample_size) {}

  // `record` must live until the next flush, and `keys` are its features.
  void offer(const Record& record, std::span<const FeatureKey> keys, Task& task);
  void flush(Task& task);

 private:
  struct Weighed {
    uint64_t hash;
    uint64_t weight;  // The memory that it takes in a sample, at most.
  };
  struct Candidate {
    uint64_t hash;
    std::string_view label;
    size_t first_key;
    size_t keys;
  };

  void lower_ceiling();

  Shuffle& shuffle_;
  uint64_t size_;
  Buffer<Candidate> waiting_;
  Buffer<FeatureKey> keys_;
  // Once those that this writer has emitted fill a sample, no greater hash can be in it.
  Buffer<Weighed> emitted_;
  uint64_t emitted_weight_ = 0;
  uint64_t ceiling_ = UINT64_MAX;
};

struct Example {
  std::span<const uint32_t> rows;  // Of its features.
  uint64_t copies;                 // Of this text, with this label, in the input.
  uint16_t label;
  uint16_t fold;
};

struct Sample {
  static constexpr uint16_t kFolds = 3;

  Buffer<Example> examples;  // In order of hash. Equal texts share a fold.
  Buffer<uint32_t> rows;     // What the examples point into.
};

// `candidates` is what the SampleWriters emitted, and `features` gives the examples' rows.
Sample draw_sample(Runner& runner, std::unique_ptr<Shuffle> candidates, const TrainOptions& options,
                   const Labels& labels, const KeyTable& features);

}  // namespace thresher
