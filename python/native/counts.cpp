// The vectorizers' counting. Python first sees each term's totals, and then says which column, if
// any, each gets in the matrix.
#include "base/encoding.h"
#include "bindings.h"
#include "input.h"
#include "sklearn_counter.h"
#include "terms.h"
#include "weights/weighted_batch.h"

namespace thresher::python {
namespace {

struct TermTotals final : Sink {
  void write(std::string_view bytes) override {
    for (ByteReader reader(bytes); !reader.empty();) {
      terms.push_back(reader.string());
      frequencies.push_back(static_cast<int64_t>(reader.varint()));
      occurrences.push_back(static_cast<int64_t>(reader.varint()));
    }
  }

  SortedTerms terms;
  ResultArray<int64_t> frequencies;
  ResultArray<int64_t> occurrences;
};

class ArraySink final : public Sink {
 public:
  explicit ArraySink(const AnyVector& array)
      : room_(static_cast<char*>(array.data()), array.nbytes()) {}

  void write(std::string_view bytes) override {
    if (bytes.size() > room_.size()) throw Error("the matrix has more entries than were counted");
    std::ranges::copy(bytes, room_.begin());
    room_ = room_.subspan(bytes.size());
  }

 private:
  std::span<char> room_;
};

enum Output : uint8_t { kRowSizes, kIndices, kValues };

// `columns` is by term of the corpus, and negative for one that is left out.
template <class Index, class Value>
void write_rows(const WeightedBatch& batch, std::span<const int64_t> columns, Task& task) {
  Buffer<Index> by_rank(batch.columns().size());
  for (size_t rank = 0; rank < by_rank.size(); ++rank) {
    by_rank[rank] = static_cast<Index>(columns[batch.columns()[rank]]);
  }
  const std::span<const uint32_t> begins = batch.row_begins();
  const uint32_t* const ranks = batch.ranks().data();
  const double* const counts = batch.weights().data();
  // Two passes, so that no store's address waits for a column; see base/scatter.h.
  auto* const indices =
      reinterpret_cast<Index*>(task.output(kIndices).extend(begins.back() * sizeof(Index)));
  auto* const values =
      reinterpret_cast<Value*>(task.output(kValues).extend(begins.back() * sizeof(Value)));
  for (size_t entry = 0; entry < begins.back(); ++entry) indices[entry] = by_rank[ranks[entry]];
  size_t kept = 0;
  for (size_t document = 0; document < batch.documents(); ++document) {
    const size_t row_begin = kept;
    for (uint32_t entry = begins[document]; entry < begins[document + 1]; ++entry) {
      const Index column = indices[entry];
      indices[kept] = column;
      values[kept] = static_cast<Value>(counts[entry]);
      kept += static_cast<size_t>(column >= 0);
    }
    put_fixed(task.output(kRowSizes), static_cast<Index>(kept - row_begin));
  }
  task.output(kIndices).truncate(reinterpret_cast<char*>(indices + kept));
  task.output(kValues).truncate(reinterpret_cast<char*>(values + kept));
}

template <class Index>
auto* row_writer_for(const AnyVector& values) {
  if (values.dtype() == nb::dtype<double>()) return write_rows<Index, double>;
  if (values.dtype() == nb::dtype<float>()) return write_rows<Index, float>;
  if (values.dtype() == nb::dtype<int64_t>()) return write_rows<Index, int64_t>;
  throw nb::type_error("counts are float64, float32 or int64");
}

NgramRange ngrams_of(nb::handle rules) {
  const nb::object range = rules.attr("ngram_range");
  return {nb::cast<uint32_t>(range[0]), nb::cast<uint32_t>(range[1])};
}

SklearnRules sklearn_rules(nb::handle given, Call& call) {
  SklearnRules rules{
      .unit = static_cast<SklearnRules::Unit>(nb::cast<int>(given.attr("unit"))),
      .ngrams = ngrams_of(given),
      .lowercase = nb::cast<bool>(given.attr("lowercase")),
      .accents = static_cast<SklearnRules::Accents>(nb::cast<int>(given.attr("accents"))),
      .keeps_single_characters = nb::cast<bool>(given.attr("keeps_single_characters")),
      .unicode_version = to_utf8(given.attr("unicode_version"))};
  Bytes word;
  for (const nb::handle str : given.attr("stop_words")) {
    word.clear();
    if (PyUnicode_Check(str.ptr()) == 0) continue;
    append_utf8(str, Surrogates::kKept, word);
    rules.stop_words.emplace_back(view(word));
  }
  rules.ask_python = [given, &call](std::string_view text, Cells& out) {
    call.with_python([&] {
      for (const nb::handle str : given.attr("ask_python")(to_str(text))) {
        append_utf8(str, Surrogates::kKept, out.bytes);
        out.end_cell();
      }
    });
  };
  return rules;
}

class Counts {
 public:
  Counts(nb::handle records, nb::handle resources) : input_(records, resources) {}

  nb::tuple count(nb::handle rules, bool binary) {
    TfidfSettings settings{
        .ngrams = ngrams_of(rules),
        .weighting = {
            .tf = binary ? Tf::kBinary : Tf::kCount, .idf = Idf::kNone, .norm = Norm::kNone}};
    const TermLimits all;
    TermTotals totals;
    CountingPlan plan{
        .settings = settings, .limits = all, .keep_terms = false, .term_totals = &totals};
    SklearnRules sklearn;
    if (nb::hasattr(rules, "packed")) {
      settings.analysis = unpack_analysis(rules.attr("packed"));
    } else {
      sklearn = sklearn_rules(rules, input_.call());
      plan.make_counter = [&sklearn] { return make_sklearn_counter(sklearn); };
      // Every character starts an n-gram, and at most every other one a word.
      if (sklearn.unit != SklearnRules::Unit::kWords) plan.expansion *= 3;
    }
    input_.call().run([&] { corpus_ = count_corpus(input_.runner(), plan); });
    return nb::make_tuple(std::move(totals.terms), to_array(std::move(totals.frequencies)),
                          to_array(std::move(totals.occurrences)), corpus_.size.documents,
                          corpus_.size.tokens);
  }

  void fill(const Vector<const int64_t>& columns, const AnyVector& row_sizes,
            const AnyVector& indices, const AnyVector& values) {
    if (columns.size() != corpus_.shape.columns) {
      throw nb::value_error("each term that was counted needs a column");
    }
    auto* const write = indices.itemsize() == sizeof(int32_t) ? row_writer_for<int32_t>(values)
                                                              : row_writer_for<int64_t>(values);
    ArraySink row_sink(row_sizes);
    ArraySink index_sink(indices);
    ArraySink value_sink(values);
    input_.call().run([&] {
      visit_batches(
          input_.runner(), corpus_, {&row_sink, &index_sink, &value_sink},
          [&](const WeightedBatch& batch, Task& task) { write(batch, span_of(columns), task); });
      corpus_ = {};
    });
  }

 private:
  Input input_;
  CountedCorpus corpus_{};
};

// One call does both steps, so that no traceback can keep the runner and its memory ceiling alive.
void count(nb::handle records, nb::handle rules, bool binary, nb::handle resources,
           nb::handle plan_matrix) {
  Counts counts(records, resources);
  const nb::object arrays = plan_matrix(*counts.count(rules, binary));
  if (!arrays.is_none()) {
    const auto array = [&arrays](size_t index) {
      return nb::cast<AnyVector>(arrays[index], false);
    };
    counts.fill(nb::cast<Vector<const int64_t>>(arrays[0]), array(1), array(2), array(3));
  }
}

}  // namespace

void bind_counts(nb::module_& module) { module.def("count", count); }

}  // namespace thresher::python
