#include "classify/fold_ratios.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace thresher {
namespace {

uint64_t count_of(std::span<const LabelCount> counts, size_t label) {
  uint64_t count = 0;
  for (const LabelCount entry : counts) count += entry.label == label ? entry.count : 0;
  return count;
}

LaneCounts in_all_lanes(uint64_t count) {
  return LaneCounts{} + static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX));
}

LaneCounts in_its_lane(const Example& example) {
  LaneCounts copies{};
  copies[example.fold] = in_all_lanes(example.copies)[0];
  return copies;
}

// Stops at zero.
LaneCounts less(LaneCounts counts, LaneCounts taken) {
  return counts > taken ? counts - taken : LaneCounts{};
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
  for (const Example& example : examples) {
    const LaneCounts copies = in_its_lane(example);
    for (const uint32_t row : example.rows) totals_[row] = less(totals_[row], copies);
  }
}

Buffer<SvmFeature> FoldRatios::of(size_t label) const {
  // Until the ratios are known, the label's own counts borrow the room of the weights.
  Buffer<SvmFeature> features(rows_.size());
  const auto own = [&](size_t row) { return std::bit_cast<LaneCounts>(features[row].weight); };
  const auto rest = [&](size_t row) { return less(totals_[row], own(row)); };
  for (size_t row = 0; row < rows_.size(); ++row) {
    features[rows_[row]].weight = std::bit_cast<Lanes>(in_all_lanes(count_of(counts_[row], label)));
  }
  for (const Example& example : examples_) {
    if (example.label != label) continue;
    const LaneCounts copies = in_its_lane(example);
    for (const uint32_t row : example.rows) {
      features[row].weight = std::bit_cast<Lanes>(less(own(row), copies));
    }
  }
  std::array<uint64_t, kLanes> own_sums{};
  std::array<uint64_t, kLanes> rest_sums{};
  std::array<size_t, kLanes> known{};
  for (size_t row = 0; row < features.size(); ++row) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kLanes; ++lane) {
      own_sums[lane] += own(row)[lane];
      rest_sums[lane] += rest(row)[lane];
      known[lane] += static_cast<size_t>(totals_[row][lane] != 0);
    }
  }
  std::array<double, kLanes> of_label{};
  for (size_t lane = 0; lane < kLanes; ++lane) {
    of_label[lane] = bayes_.of_label(own_sums[lane], rest_sums[lane], known[lane]);
  }
  for (size_t row = 0; row < features.size(); ++row) {
    Lanes ratio{};
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kLanes; ++lane) {
      ratio[lane] =
          static_cast<float>(bayes_.of_feature(own(row)[lane], rest(row)[lane]) - of_label[lane]);
    }
    features[row] = {.weight = Lanes{}, .ratio = totals_[row] != 0 ? ratio : -Lanes{}};
  }
  return features;
}

}  // namespace thresher
