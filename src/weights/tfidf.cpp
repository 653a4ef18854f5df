#include "weights/tfidf.h"

#include "base/string_list.h"
#include "output/escape.h"
#include "output/row_sink.h"
#include "output/row_writer.h"
#include "weights/weighted_batch.h"
#include "weights/weights_by_term.h"

namespace thresher {
namespace {

// scikit-learn refuses a corpus without terms, and its users are often surprised by why.
void refuse_empty_vocabulary(const TfidfOptions& options, const Counters& totals) {
  if (options.settings.analysis.tokenizer != Tokenizer::kSklearn || totals[counter::kTerms] != 0)
    return;
  if (totals[counter::kDroppedTerms] != 0)
    throw Error("no term is left; lower --min-df or raise --max-df");
  throw Error(
      "no terms: the sklearn tokenizer takes only words of two or more characters (its "
      "two-character "
      "rule), less any stop words; --tokenizer unicode keeps single characters");
}

CountedCorpus count(Runner& runner, const TfidfOptions& options, TfidfModels models,
                    Sink* term_lines) {
  CountedCorpus corpus = count_corpus(runner, {.settings = options.settings,
                                               .limits = options.limits,
                                               .model = models.apply,
                                               .keep_terms = term_lines == nullptr,
                                               .term_lines = term_lines,
                                               .saved_model = models.save});
  if (models.apply == nullptr) refuse_empty_vocabulary(options, runner.totals());
  return corpus;
}

void write_ids(const WeightedBatch& batch, Bytes& out) {
  for (size_t document = 0; document < batch.documents(); ++document) {
    put_tsv_line(out, batch.id(document));
  }
}

void write_rows(const WeightedBatch& batch, const RowLayout& layout, Task& task) {
  RowWriter rows(layout, task.output(0));
  StringList terms;
  for (const std::string_view term : batch.counts().terms) terms.push_back(rows.encode(1, term));
  for (size_t document = 0; document < batch.documents(); ++document) {
    const std::string_view id = rows.encode(0, batch.id(document));
    for (size_t entry = batch.row_begins()[document]; entry < batch.row_begins()[document + 1];
         ++entry) {
      rows.encoded(id).encoded(terms[batch.ranks()[entry]]).real(batch.weights()[entry]);
      if (entry % 256 == 0) task.offer_output();
    }
  }
}

template <class Index>
void write_columns(const WeightedBatch& batch, Bytes& out) {
  const uint64_t* const columns = batch.columns().data();
  char* next = out.extend(batch.ranks().size() * sizeof(Index));
  for (const uint32_t rank : batch.ranks()) next = store(next, static_cast<Index>(columns[rank]));
}

}  // namespace

void tfidf_rows(Runner& runner, const TfidfOptions& options, TfidfModels models, RowFormat format,
                Sink& out) {
  if (options.layout == TfidfLayout::kHadoop) {
    if (models.apply == nullptr && models.save == nullptr && needs_one_shuffle(options)) {
      list_by_term(runner, options, format, out);
      refuse_empty_vocabulary(options, runner.totals());
    } else {
      list_by_term(runner, count(runner, options, models, nullptr), format, out);
    }
    return;
  }
  const CountedCorpus corpus = count(runner, options, models, nullptr);
  const RowLayout layout = weight_rows(format);
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out);
  visit_batches(runner, corpus, {rows.get()}, [&layout](const WeightedBatch& batch, Task& task) {
    write_rows(batch, layout, task);
  });
  rows->finish();
}

void tfidf_matrix(Runner& runner, const TfidfOptions& options, TfidfModels models,
                  MatrixSink& matrix, MatrixLabels labels) {
  enum Output : uint8_t { kIds, kRowSizes, kColumns, kValues };
  const CountedCorpus corpus = count(runner, options, models, &labels.terms);
  const MatrixSink::Streams streams = matrix.begin(corpus.shape);
  const auto write = [&corpus](const WeightedBatch& batch, Task& task) {
    write_ids(batch, task.output(kIds));
    const std::span<const uint32_t> begins = batch.row_begins();
    for (size_t document = 0; document < batch.documents(); ++document) {
      put_fixed(task.output(kRowSizes), begins[document + 1] - begins[document]);
    }
    if (corpus.shape.wide()) {
      write_columns<int64_t>(batch, task.output(kColumns));
    } else {
      write_columns<int32_t>(batch, task.output(kColumns));
    }
    task.output(kValues).append(bytes_of(batch.weights()));
  };
  visit_batches(runner, corpus,
                {&labels.ids, &streams.row_sizes, &streams.columns, &streams.values}, write);
  matrix.finish();
}

void tfidf_matrix_market(Runner& runner, const TfidfOptions& options, TfidfModels models, Sink& out,
                         MatrixLabels labels) {
  enum Output : uint8_t { kIds, kEntries };
  const CountedCorpus corpus = count(runner, options, models, &labels.terms);
  out.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n",
                        corpus.shape.rows, corpus.shape.columns, corpus.shape.entries));
  const RowLayout layout{RowFormat::kSpaced, {{"row"}, {"column"}, {"weight"}}};
  visit_batches(runner, corpus, {&labels.ids, &out},
                [&layout](const WeightedBatch& batch, Task& task) {
                  write_ids(batch, task.output(kIds));
                  RowWriter entries(layout, task.output(kEntries));
                  for (size_t document = 0; document < batch.documents(); ++document) {
                    for (size_t entry = batch.row_begins()[document];
                         entry < batch.row_begins()[document + 1]; ++entry) {
                      entries.integer(batch.first_row() + document + 1)
                          .integer(batch.columns()[batch.ranks()[entry]] + 1)
                          .real(batch.weights()[entry]);
                      if (entry % 256 == 0) task.offer_output();
                    }
                  }
                });
}

}  // namespace thresher
