// The vectorizers' counting. Python first sees each term's totals, and then says which column, if
// any, each gets in the matrix.
#include "base/encoding.h"
#include "bindings.h"
#include "input.h"
#include "matrix.h"
#include "sklearn_counter.h"
#include "terms.h"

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

CountedCorpus count_terms(Input& input, nb::handle rules, bool binary, TermTotals& totals) {
  TfidfSettings settings{.ngrams = ngrams_of(rules),
                         .weighting = {binary ? Tf::kBinary : Tf::kCount, Idf::kNone, Norm::kNone}};
  const TermLimits all;
  CountingPlan plan{
      .settings = settings, .limits = all, .keep_terms = false, .term_totals = &totals};
  SklearnRules sklearn;
  if (nb::hasattr(rules, "packed")) {
    settings.analysis = unpack_analysis(rules.attr("packed"));
  } else {
    sklearn = sklearn_rules(rules, input.call());
    plan.make_counter = [&sklearn] { return make_sklearn_counter(sklearn); };
    // Every character starts an n-gram, and at most every other one a word.
    if (sklearn.unit != SklearnRules::Unit::kWords) plan.expansion *= 3;
  }
  CountedCorpus corpus{};
  input.call().run([&] { corpus = count_corpus(input.runner(), plan); });
  return corpus;
}

// One call does both steps, so that no traceback can keep the runner and its memory ceiling alive.
nb::object count(nb::handle records, nb::handle rules, bool binary, nb::handle resources,
                 nb::handle plan_matrix) {
  Input input(records, resources);
  TermTotals totals;
  const CountedCorpus corpus = count_terms(input, rules, binary, totals);
  const nb::object frequencies = to_array(std::move(totals.frequencies));
  const nb::object plan =
      plan_matrix(std::move(totals.terms), frequencies, to_array(std::move(totals.occurrences)),
                  corpus.size.documents, corpus.size.tokens);
  if (plan.is_none()) return nb::none();
  return make_matrix(input, corpus, span_of(nb::cast<Vector<const int64_t>>(frequencies)), plan);
}

}  // namespace

void bind_counts(nb::module_& module) { module.def("count", count); }

}  // namespace thresher::python
