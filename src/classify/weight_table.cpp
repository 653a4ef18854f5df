#include "classify/weight_table.h"

#include <algorithm>
#include <array>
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

  void sum(std::span<const uint32_t> rows, std::span<double> sums) const override {
    std::ranges::fill(sums, 0);
    while (!rows.empty()) {
      const auto some = rows.first(std::min(rows.size(), kRowsAtOnce));
      rows = rows.subspan(some.size());
      size_t column = 0;
      for (; column + 16 <= columns_; column += 16) add<16>(some, column, sums);
      for (; column + 4 <= columns_; column += 4) add<4>(some, column, sums);
      for (; column + 2 <= columns_; column += 2) add<2>(some, column, sums);
      if (column < columns_) add<1>(some, column, sums);
    }
  }

 private:
  // Few enough that a cache line which two runs of columns share is still there for the second.
  static constexpr size_t kRowsAtOnce = 64;

  // The sums of a run of columns stay in registers.
  template <size_t Width>
  void add(std::span<const uint32_t> rows, size_t first, std::span<double> sums) const {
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

  void sum(std::span<const uint32_t> rows, std::span<double> sums) const override {
    std::ranges::fill(sums, 0);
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
// so a row is that part and a list of exceptions.
class SparseBayesTable final : public WeightTable {
 public:
  static constexpr size_t kBytesPerItem = 16;  // A row or an exception.

  SparseBayesTable(const FeatureCounts& counts, const BayesParts& parts)
      : factor_(parts.factor), of_columns_(parts.of_columns) {
    for (size_t row = 0; row < counts.size(); ++row) {
      const uint64_t total = total_of(counts[row]);
      const double usual = parts.bayes.of_feature(0, total);
      rows_.push_back({usual, static_cast<uint32_t>(exceptions_.size()),
                       static_cast<uint32_t>(counts[row].size())});
      for (const LabelCount entry : counts[row]) {
        const double own = parts.bayes.of_feature(entry.count, total - entry.count);
        exceptions_.push_back({own - usual, entry.label});
      }
    }
  }

  double weight(uint32_t row, size_t column) const override {
    const auto listed = exceptions_of(row);
    const auto found = std::ranges::lower_bound(listed, column, {}, &Exception::column);
    const double excess = found != listed.end() && found->column == column ? found->excess : 0;
    return factor_ * (rows_[row].usual + excess - of_columns_[column]);
  }

  void sum(std::span<const uint32_t> rows, std::span<double> sums) const override {
    std::ranges::fill(sums, 0);
    double usual = 0;
    for (const uint32_t row : rows) {
      usual += rows_[row].usual;
      for (const Exception exception : exceptions_of(row))
        sums[exception.column] += exception.excess;
    }
    const auto count = static_cast<double>(rows.size());
    for (size_t column = 0; column < sums.size(); ++column) {
      sums[column] = factor_ * (usual + sums[column] - (count * of_columns_[column]));
    }
  }

 private:
  struct Row {
    double usual;
    uint32_t first_exception;
    uint32_t exceptions;
  };
  struct Exception {
    double excess;  // Over the usual part.
    size_t column;
  };

  std::span<const Exception> exceptions_of(uint32_t row) const {
    return {exceptions_.data() + rows_[row].first_exception, rows_[row].exceptions};
  }

  double factor_;
  std::vector<double> of_columns_;
  Buffer<Row> rows_;
  Buffer<Exception> exceptions_;
};

}  // namespace

std::unique_ptr<const WeightTable> take_weight_table(StoredModel& model) {
  const size_t columns = columns_for(model.header.labels.size());
  if (model.is_sparse()) return std::make_unique<SparseTable>(std::move(model.sparse));
  if (!model.header.options.is_bayes()) {
    return std::make_unique<DenseTable<float>>(std::move(model.weights), columns);
  }
  const BayesParts parts(model);
  if (columns > kMostDenseColumns) return std::make_unique<SparseBayesTable>(model.counts, parts);
  return std::make_unique<DenseTable<double>>(dense_weights(model.counts, parts), columns);
}

uint64_t weight_table_memory(const StoredModel& model) {
  const size_t columns = columns_for(model.header.labels.size());
  if (!model.header.options.is_bayes()) return 0;
  if (columns <= kMostDenseColumns) return model.features() * columns * sizeof(double);
  return (model.features() + model.counts.entries()) * SparseBayesTable::kBytesPerItem;
}

}  // namespace thresher
