#include "matrix.h"

#include <numeric>

#include "base/encoding.h"
#include "weights/weighted_batch.h"

namespace thresher::python {
namespace {

enum Output : uint8_t { kRowSizes, kIndices, kValues };

struct MatrixPlan {
  std::span<const int64_t> columns;  // By term. Negative for one that is left out.
  MatrixShape shape;
  bool is_ordered = true;
  std::optional<Weighting> weighting;
  const void* idfs = nullptr;  // By column, of the values' type. May be null.
};

// Products are rounded to the matrix's type where scikit-learn rounds them.
template <class Value>
void weigh_row(const Weighting& weighting, std::span<Value> row, const Value* idfs) {
  double sum = 0;
  for (size_t entry = 0; entry < row.size(); ++entry) {
    const Value weight =
        static_cast<Value>(term_frequency(weighting, row[entry], 0, 0)) * idfs[entry];
    row[entry] = weight;
    sum += weighting.norm == Norm::kL2 ? weight * weight : std::abs(weight);
  }
  if (weighting.norm == Norm::kNone || sum == 0) return;
  const double norm = weighting.norm == Norm::kL2 ? std::sqrt(sum) : sum;
  for (Value& weight : row) weight = static_cast<Value>(weight / norm);
}

template <class Index, class Value>
void write_rows(const WeightedBatch& batch, const MatrixPlan& plan, Task& task) {
  struct Term {
    Index column;
    Value idf;
  };
  const auto* const given_idfs = static_cast<const Value*>(plan.idfs);
  Buffer<Term> terms(batch.columns().size());
  bool keeps_all = true;
  for (size_t rank = 0; rank < terms.size(); ++rank) {
    const int64_t column = plan.columns[batch.columns()[rank]];
    keeps_all &= column >= 0;
    terms[rank] = {static_cast<Index>(column),
                   given_idfs != nullptr && column >= 0 ? given_idfs[column] : Value{1}};
  }

  Buffer<Value> row_idfs;
  for (size_t document = 0; document < batch.documents(); ++document) {
    const size_t begin = batch.row_begins()[document];
    const size_t size = batch.row_begins()[document + 1] - begin;
    const uint32_t* const ranks = batch.ranks().data() + begin;
    const double* const counts = batch.weights().data() + begin;
    auto* const indices =
        reinterpret_cast<Index*>(task.output(kIndices).extend(size * sizeof(Index)));
    auto* const values =
        reinterpret_cast<Value*>(task.output(kValues).extend(size * sizeof(Value)));
    row_idfs.resize(size);
    Value* const idfs = row_idfs.data();
    for (size_t entry = 0; entry < size; ++entry) {
      const Term term = terms[ranks[entry]];
      indices[entry] = term.column;
      idfs[entry] = term.idf;
      values[entry] = static_cast<Value>(counts[entry]);
    }
    // A pass of its own, so that no store's address waits for a term; see base/scatter.h.
    size_t kept = keeps_all ? size : 0;
    for (size_t entry = kept; entry < size; ++entry) {
      const Index column = indices[entry];
      indices[kept] = column;
      idfs[kept] = idfs[entry];
      values[kept] = values[entry];
      kept += static_cast<size_t>(column >= 0);
    }
    if constexpr (std::is_floating_point_v<Value>) {
      if (plan.weighting) weigh_row<Value>(*plan.weighting, {values, kept}, idfs);
    }
    put_fixed(task.output(kRowSizes), static_cast<Index>(kept));
    task.output(kIndices).truncate(reinterpret_cast<char*>(indices + kept));
    task.output(kValues).truncate(reinterpret_cast<char*>(values + kept));
    task.offer_output();
  }
}

template <class Index, class Value>
nb::tuple write_matrix(Input& input, const CountedCorpus& corpus, const MatrixPlan& plan) {
  ResultSink<Index> begins;
  ResultSink<Index> indices;
  ResultSink<Value> values;
  begins.values.reserve(plan.shape.rows + 1);
  begins.values.push_back(0);
  indices.values.reserve(plan.shape.entries);
  values.values.reserve(plan.shape.entries);
  input.call().run([&] {
    visit_batches(input.runner(), corpus, {&begins, &indices, &values},
                  [&plan](const WeightedBatch& batch, Task& task) {
                    write_rows<Index, Value>(batch, plan, task);
                  });
    Index* const first = begins.values.data();
    std::partial_sum(first, first + begins.values.size(), first);
  });
  return nb::make_tuple(to_array(std::move(values.values)), to_array(std::move(indices.values)),
                        to_array(std::move(begins.values)), plan.is_ordered);
}

template <class Value>
nb::tuple make_matrix_of(Input& input, const CountedCorpus& corpus, MatrixPlan plan,
                         nb::handle weights) {
  Vector<const Value> idfs;
  if (plan.is_ordered && !weights.is_none()) {
    plan.weighting = {.tf = value_named(kTfs, weights.attr("tf")),
                      .norm = value_named(kNorms, weights.attr("norm"))};
    if (const nb::object given = weights.attr("idf"); !given.is_none()) {
      idfs = nb::cast<Vector<const Value>>(given);
      if (idfs.size() != plan.shape.columns) throw Error("each column needs an idf");
      plan.idfs = idfs.data();
    }
  }
  return plan.shape.wide() ? write_matrix<int64_t, Value>(input, corpus, plan)
                           : write_matrix<int32_t, Value>(input, corpus, plan);
}

}  // namespace

nb::tuple make_matrix(Input& input, const CountedCorpus& corpus,
                      std::span<const int64_t> frequencies, nb::handle plan) {
  const auto columns = nb::cast<Vector<const int64_t>>(plan.attr("columns"));
  if (columns.size() != frequencies.size()) throw Error("each term needs a column");
  MatrixPlan own{.columns = span_of(columns),
                 .shape = {corpus.shape.rows, nb::cast<uint64_t>(plan.attr("width")), 0}};
  int64_t previous = -1;
  for (size_t term = 0; term < frequencies.size(); ++term) {
    const int64_t column = own.columns[term];
    if (column < 0) continue;
    if (static_cast<uint64_t>(column) >= own.shape.columns) {
      throw Error("vocabulary_ has {} terms, but a column {}", own.shape.columns, column);
    }
    own.shape.entries += static_cast<uint64_t>(frequencies[term]);
    own.is_ordered &= std::exchange(previous, column) < column;
  }

  const std::string type = to_utf8(plan.attr("type"));
  const nb::object weights = plan.attr("weights");
  if (type == "d") return make_matrix_of<double>(input, corpus, own, weights);
  if (type == "f") return make_matrix_of<float>(input, corpus, own, weights);
  return make_matrix_of<int64_t>(input, corpus, own, weights);
}

}  // namespace thresher::python
