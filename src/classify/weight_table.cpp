#include "classify/weight_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "classify/bayes_weights.h"

namespace thresher {
namespace {

// Up to here, a Naive Bayes model is quicker with every weight written out.
constexpr size_t kMostDenseColumns = 8;

template <class Weight>
class DenseTable final : public WeightTable {
 public:
  // `weights` are by row, then by column.
  DenseTable(Buffer<Weight> weights, size_t columns)
      : weights_(std::move(weights)), columns_(columns) {}

  double weight(uint32_t row, size_t column) const override {
    return weights_[(row * columns_) + column];
  }

  void add(std::span<const uint32_t> rows, std::span<double> sums) const override {
    while (!rows.empty()) {
      const auto some = rows.first(std::min(rows.size(), kRowsAtOnce));
      rows = rows.subspan(some.size());
      size_t column = 0;
      for (; column + 16 <= columns_; column += 16) add_run<16>(some, column, sums);
      for (; column + 4 <= columns_; column += 4) add_run<4>(some, column, sums);
      for (; column + 2 <= columns_; column += 2) add_run<2>(some, column, sums);
      if (column < columns_) add_run<1>(some, column, sums);
    }
  }

 private:
  // Few enough that a cache line which two runs of columns share is still there for the second.
  static constexpr size_t kRowsAtOnce = 64;

  // The sums of a run of columns stay in registers.
  template <size_t Width>
  void add_run(std::span<const uint32_t> rows, size_t first, std::span<double> sums) const {
    std::array<double, Width> run{};
    std::ranges::copy(sums.subspan(first, Width), run.begin());
    for (const uint32_t row : rows) {
      const Weight* const weights = weights_.data() + (row * columns_) + first;
      __builtin_prefetch(weights + Width);
#pragma GCC unroll 16
      for (size_t column = 0; column < Width; ++column) run[column] += weights[column];
    }
    std::ranges::copy(run, &sums[first]);
  }

  Buffer<Weight> weights_;
  size_t columns_;
};

class SparseTable final : public WeightTable {
 public:
  explicit SparseTable(SparseWeights weights) : weights_(std::move(weights)) {}

  double weight(uint32_t row, size_t column) const override {
    double sum = 0;
    for (const SparseWeights::Entry& entry : weights_[row]) {
      if (entry.label == column) sum += entry.weight;
    }
    return sum;
  }

  void add(std::span<const uint32_t> rows, std::span<double> sums) const override {
    weights_.add(rows, sums);
  }

 private:
  SparseWeights weights_;
};

// A Naive Bayes model's weights, as the difference of a feature's part and a column's.
struct BayesParts {
  explicit BayesParts(const StoredModel& model)
      : labels(model.header.labels.size()),
        bayes(model.header.options, labels),
        factor(model.header.calibration ? model.header.calibration->blend.bayes : 1),
        of_columns(bayes.of_columns(model.counts)) {}

  size_t labels;
  BayesWeights bayes;
  double factor;
  std::vector<double> of_columns;
};

Buffer<double> dense_weights(const FeatureCounts& counts, const BayesParts& parts) {
  const size_t columns = parts.of_columns.size();
  Buffer<double> weights(counts.size() * columns);
  for (size_t row = 0; row < counts.size(); ++row) {
    const std::span<double> out(weights.data() + (row * columns), columns);
    parts.bayes.of_row(counts[row], parts.of_columns, out);
    for (double& weight : out) weight *= parts.factor;
  }
  return weights;
}

// With many labels, a feature has come with few of them. For all the others its part is the same,
// so a row needs only each count's excess over that, which takes the count's place.
class SparseBayesTable final : public WeightTable {
 public:
  SparseBayesTable(FeatureCounts counts, const BayesParts& parts)
      : factor_(parts.factor), of_columns_(parts.of_columns), excesses_(std::move(counts)) {
    excesses_.drop_keys();
    for (size_t row = 0; row < excesses_.size(); ++row) {
      const uint64_t total = total_of(excesses_[row]);
      const double usual = parts.bayes.of_feature(0, total);
      for (LabelCount& entry : excesses_.to_change(row)) {
        const double own = parts.bayes.of_feature(entry.count, total - entry.count);
        entry.count = static_cast<uint64_t>(std::llround((own - usual) / kUnit));
      }
    }
  }

  double weight(uint32_t row, size_t column) const override {
    const auto listed = excesses_[row];
    const auto found = std::ranges::lower_bound(
        listed, column, {}, [](LabelCount entry) -> size_t { return entry.label; });
    const double excess = found != listed.end() && found->label == column ? excess_of(*found) : 0;
    return factor_ * (excess - of_columns_[column]);
  }

  void add(std::span<const uint32_t> rows, std::span<double> sums) const override {
    for (const uint32_t row : rows) {
      for (const LabelCount entry : excesses_[row]) sums[entry.label] += factor_ * excess_of(entry);
    }
    const double times = factor_ * static_cast<double>(rows.size());
    for (size_t column = 0; column < sums.size(); ++column) {
      sums[column] -= times * of_columns_[column];
    }
  }

 private:
  // An excess is the logarithm of a ratio of smoothed counts, and lies between 0 and 64.
  static constexpr double kUnit = 0x1p-42;

  static double excess_of(LabelCount entry) { return kUnit * static_cast<double>(entry.count); }

  double factor_;
  std::vector<double> of_columns_;
  FeatureCounts excesses_;
};

}  // namespace

std::unique_ptr<const WeightTable> take_weight_table(StoredModel& model) {
  const size_t columns = columns_for(model.header.labels.size());
  if (model.is_sparse()) return std::make_unique<SparseTable>(std::move(model.sparse));
  if (!model.header.options.is_bayes()) {
    return std::make_unique<DenseTable<float>>(std::move(model.weights), columns);
  }
  const BayesParts parts(model);
  if (columns > kMostDenseColumns) {
    return std::make_unique<SparseBayesTable>(std::move(model.counts), parts);
  }
  return std::make_unique<DenseTable<double>>(dense_weights(model.counts, parts), columns);
}

uint64_t weight_table_memory(const StoredModel& model) {
  const size_t columns = columns_for(model.header.labels.size());
  const bool written_out = model.header.options.is_bayes() && columns <= kMostDenseColumns;
  return written_out ? model.features() * columns * sizeof(double) : 0;
}

}  // namespace thresher
