#pragma once

#include <cstdint>
#include <span>

#include "classify/sample.h"
#include "classify/svm.h"

namespace thresher {

// Shows examples as one label's SVM sees them: with only the features that the label has, which are
// numbered from zero. So its weights stay in the cache. One for each thread.
class LabelView {
 public:
  // `features` is the model's number of them.
  explicit LabelView(size_t features) : present_((features / 64) + 1), numbers_(features) {}

  void start(size_t label) {
    label_ = label;
    features_ = 0;
    std::ranges::fill(present_, 0);
  }
  void add_feature(uint32_t row) {
    present_[row / 64] |= uint64_t{1} << (row % 64);
    numbers_[row] = features_++;
  }

  // Shows example(0), example(1) and so on, until there are `count` or they have `most_rows`
  // features in all. Valid until the next call.
  template <class ExampleAt>
  std::span<const SvmExample> show(size_t count, size_t most_rows, const ExampleAt& example) {
    rows_.clear();
    shown_.clear();
    for (size_t index = 0; index < count && rows_.size() < most_rows; ++index) {
      if (index + 2 < count) __builtin_prefetch(&example(index + 2));
      if (index + 1 < count) prefetch(example(index + 1).rows);
      add(example(index));
    }
    for (uint32_t& row : rows_) row = numbers_[row];
    const uint32_t* next = rows_.data();
    for (SvmExample& shown : shown_) shown.rows = std::exchange(next, next + shown.size);
    return shown_;
  }

 private:
  void add(const Example& example) {
    const uint64_t* const present = present_.data();
    uint32_t* const first = rows_.extend(example.rows.size());
    uint32_t* out = first;
    for (const uint32_t row : example.rows) {
      *out = row;
      out += (present[row / 64] >> (row % 64)) & 1;
    }
    rows_.truncate(out);
    shown_.push_back({example, label_});
    shown_.back().size = static_cast<uint32_t>(out - first);
  }

  size_t label_ = 0;
  uint32_t features_ = 0;
  Buffer<uint64_t> present_;  // A bit for each of the model's rows.
  Buffer<uint32_t> numbers_;  // Of the rows that are present.
  Buffer<uint32_t> rows_;
  Buffer<SvmExample> shown_;
};

}  // namespace thresher
