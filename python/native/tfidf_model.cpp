// The files of `thresher tfidf --save-model`.
#include "weights/tfidf_model.h"
#include "base/output_file.h"
#include "bindings.h"
#include "call.h"
#include "terms.h"

namespace thresher::python {
namespace {

// Both take or give the fields of a _tfidf_vectorizer.Model.
void save_model(nb::handle path, nb::handle model) {
  const nb::object ngrams = model.attr("ngram_range");
  const TfidfSettings settings{
      unpack_analysis(model.attr("analysis")),
      {nb::cast<uint32_t>(ngrams[0]), nb::cast<uint32_t>(ngrams[1])},
      {value_named(kTfs, model.attr("tf")), value_named(kIdfs, model.attr("idf")),
       value_named(kNorms, model.attr("norm"))}};
  const auto& terms = nb::cast<const SortedTerms&>(model.attr("terms"));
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

void bind_tfidf_model(nb::module_& module) {
  module.def("save_model", save_model);
  module.def("load_model", load_model);
}

}  // namespace thresher::python
