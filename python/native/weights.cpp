// TF-IDF weights of a matrix that Python holds, and the command's model files.
#include "base/output_file.h"
#include "bindings.h"
#include "call.h"
#include "terms.h"
#include "weights/tfidf_model.h"

namespace thresher::python {
namespace {

constexpr size_t kTaskEntries = size_t{1} << 18;

template <class Table>
auto value_named(const Table& table, nb::handle name) {
  const std::string text = to_utf8(name);
  for (const auto& [known, value] : table) {
    if (known == text) return value;
  }
  throw Error("there is no formula '{}'", text);
}

struct Matrix {
  AnyVector row_begins;
  AnyVector indices;
  AnyVector values;
  const void* idfs;  // Of the values' type, by column. May be null.
};

// Weighs the rows that begin among the entries from `first` up to `last`. Products are rounded to
// the matrix's type where scikit-learn rounds them.
template <class Index, class Value>
void weigh_rows(const Matrix& matrix, const Weighting& weighting, size_t first, size_t last) {
  const std::span begins(static_cast<const Index*>(matrix.row_begins.data()),
                         matrix.row_begins.size());
  const auto* const indices = static_cast<const Index*>(matrix.indices.data());
  auto* const values = static_cast<Value*>(matrix.values.data());
  const auto* const idfs = static_cast<const Value*>(matrix.idfs);
  for (auto row = std::ranges::lower_bound(begins, static_cast<Index>(first));
       row + 1 < begins.end() && static_cast<size_t>(*row) < last; ++row) {
    double sum = 0;
    for (Index entry = row[0]; entry < row[1]; ++entry) {
      auto weight = static_cast<Value>(term_frequency(weighting, values[entry], 0, 0));
      if (idfs != nullptr) weight *= idfs[indices[entry]];
      values[entry] = weight;
      sum += weighting.norm == Norm::kL2 ? weight * weight : std::abs(weight);
    }
    if (weighting.norm == Norm::kNone || sum == 0) continue;
    const double norm = weighting.norm == Norm::kL2 ? std::sqrt(sum) : sum;
    for (Index entry = row[0]; entry < row[1]; ++entry) {
      values[entry] = static_cast<Value>(values[entry] / norm);
    }
  }
}

template <class Index>
auto* weigher_for(const AnyVector& values) {
  return values.itemsize() == sizeof(float) ? weigh_rows<Index, float> : weigh_rows<Index, double>;
}

void weigh(nb::handle counts, nb::handle idf, nb::handle tf, nb::handle norm,
           nb::handle resources) {
  const auto array = [](nb::handle vector) { return nb::cast<AnyVector>(vector, false); };
  const AnyVector idfs = idf.is_none() ? AnyVector() : array(idf);
  const Matrix matrix{array(counts.attr("indptr")), array(counts.attr("indices")),
                      array(counts.attr("data")), idf.is_none() ? nullptr : idfs.data()};
  const Weighting weighting{.tf = value_named(kTfs, tf), .norm = value_named(kNorms, norm)};
  auto* const weigh_part = matrix.indices.itemsize() == sizeof(int32_t)
                               ? weigher_for<int32_t>(matrix.values)
                               : weigher_for<int64_t>(matrix.values);
  const size_t tasks = (matrix.values.size() + kTaskEntries - 1) / kTaskEntries;
  if (tasks <= 1) {
    weigh_part(matrix, weighting, 0, kTaskEntries);
    return;
  }
  Call call;
  const RunOptions options = call.run_options(resources);
  const auto work = [&](Task& task) {
    weigh_part(matrix, weighting, task.number() * kTaskEntries, (task.number() + 1) * kTaskEntries);
  };
  call.run([&] { LocalRunner(options).for_each("weighing", tasks, work, {}); });
}

// Both take or give the fields of a _model_file.Model.
void save_model(nb::handle path, nb::handle model) {
  const nb::object ngrams = model.attr("ngram_range");
  const TfidfSettings settings{
      unpack_analysis(model.attr("analysis")),
      {nb::cast<uint32_t>(ngrams[0]), nb::cast<uint32_t>(ngrams[1])},
      {value_named(kTfs, model.attr("tf")), value_named(kIdfs, model.attr("idf")),
       value_named(kNorms, model.attr("norm"))}};
  const SortedTerms& terms = nb::cast<const SortedTerms&>(model.attr("terms"));
  const auto frequencies = nb::cast<Vector<const int64_t>>(model.attr("frequencies"));
  if (frequencies.size() != terms.size()) throw nb::value_error("each term needs a frequency");
  Bytes contents;
  put_model_header(
      contents, settings,
      {nb::cast<uint64_t>(model.attr("documents")), nb::cast<uint64_t>(model.attr("tokens"))});
  const std::string name(bytes_in(path));

  const WithoutGil released;
  for (size_t column = 0; column < terms.size(); ++column) {
    put_model_term(contents, terms[column], frequencies.data()[column]);
  }
  OutputFiles files;
  FrameWriter frame(files.add(name, OutputFiles::Durability::kSynced), kTfidfModelFile);
  frame.write(view(contents));
  frame.finish();
  files.commit();
}

nb::tuple load_model(nb::handle path) {
  const std::string name(bytes_in(path));
  std::optional<TfidfModel> model;
  SortedTerms terms;
  ResultArray<int64_t> frequencies;
  {
    const WithoutGil released;
    model.emplace(name);
    for (size_t column = 0; column < model->size(); ++column) {
      terms.push_back(model->term(column));
      frequencies.push_back(static_cast<int64_t>(model->frequency(column)));
    }
  }
  const auto& [analysis, ngrams, weighting] = model->settings();
  return nb::make_tuple(pack_analysis(analysis), nb::make_tuple(ngrams.least, ngrams.most),
                        to_str(name_of(kTfs, weighting.tf)), to_str(name_of(kIdfs, weighting.idf)),
                        to_str(name_of(kNorms, weighting.norm)), std::move(terms),
                        to_array(std::move(frequencies)), model->corpus().documents,
                        model->corpus().tokens);
}

}  // namespace

void bind_weights(nb::module_& module) {
  using nb::arg;
  module.def("weigh", weigh, arg(), arg().none(), arg(), arg(), arg());
  module.def("save_model", save_model);
  module.def("load_model", load_model);
}

}  // namespace thresher::python
