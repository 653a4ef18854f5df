#include "classify/fold_ratios.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace thresher {
namespace {

uint64_t count_of(std::span<const LabelCount> counts, size_t label) {
  uint64_t count = 0;
  for (const LabelCount entry : counts) count += entry.label == label ? entry.count : 0;
  return count;
}

}  // namespace

// A counting sort by the number of bits in the count, which is order enough.
Buffer<uint32_t> sample_rows(const FeatureCounts& counts) {
  Buffer<uint32_t> rows(counts.size());
  std::array<uint32_t, 65> starts{};
  for (size_t row = 0; row < counts.size(); ++row) {
    rows[row] = std::countl_zero(total_of(counts[row]));
    ++starts[rows[row]];
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint32_t{0});
  for (uint32_t& row : rows) row = starts[row]++;
  return rows;
}

FoldRatios::FoldRatios(const StoredModel& model, std::span<const Example> examples,
                       std::span<const uint32_t> rows)
    : counts_(model.counts),
      examples_(examples),
      rows_(rows),
      bayes_(model.header.options, model.header.labels.size()),
      totals_(rows.size()) {
  for (size_t row = 0; row < rows.size(); ++row) {
    totals_[rows[row]] = in_all_lanes(total_of(counts_[row]));
  }
  for (const Example& example : examples) leave_out(example, totals_);
}

FoldRatios::Counts FoldRatios::in_all_lanes(uint64_t count) {
  Counts counts{};
  counts.fill(static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX)));
  return counts;
}

void FoldRatios::leave_out(const Example& example, std::span<Counts> counts) {
  const size_t lane = example.fold;
  const uint64_t copies = example.copies;
  for (const uint32_t row : example.rows) {
    uint32_t& count = counts[row][lane];
    count -= static_cast<uint32_t>(std::min<uint64_t>(count, copies));
  }
}

Buffer<SvmFeature> FoldRatios::of(size_t label) const {
  Buffer<Counts> own(rows_.size());
  for (size_t row = 0; row < rows_.size(); ++row) {
    own[rows_[row]] = in_all_lanes(count_of(counts_[row], label));
  }
  for (const Example& example : examples_) {
    if (example.label == label) leave_out(example, own);
  }
  const auto rest_of = [&](size_t row, size_t lane) {
    return totals_[row][lane] - std::min(totals_[row][lane], own[row][lane]);
  };
  std::array<double, kLanes> of_label{};
  for (size_t lane = 0; lane < kLanes; ++lane) {
    uint64_t own_sum = 0;
    uint64_t rest_sum = 0;
    size_t known = 0;
    for (size_t row = 0; row < own.size(); ++row) {
      own_sum += own[row][lane];
      rest_sum += rest_of(row, lane);
      known += static_cast<size_t>(totals_[row][lane] != 0);
    }
    of_label[lane] = bayes_.of_label(own_sum, rest_sum, known);
  }
  Buffer<SvmFeature> features(own.size());
  for (size_t row = 0; row < own.size(); ++row) {
    features[row].weight = Lanes{};
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const double ratio = bayes_.of_feature(own[row][lane], rest_of(row, lane)) - of_label[lane];
      features[row].ratio[lane] = totals_[row][lane] != 0 ? static_cast<float>(ratio) : -0.0F;
    }
  }
  return features;
}

}  // namespace thresher
