#include "keywords/keywords.h"

#include "keywords/corpus_phrases.h"
#include "keywords/extractor.h"
#include "keywords/image.h"
#include "keywords/keyword_rows.h"
#include "output/row_sink.h"

namespace thresher {
namespace {

void list_stems(Runner& runner, const KeywordOptions& options, const TfidfModel* model,
                const RowLayout& layout, Sink& out) {
  const TfidfSettings settings{.analysis = options.analysis, .weighting = {.idf = Idf::kLog2}};
  const CountedCorpus corpus =
      count_corpus(runner, {.settings = settings, .limits = options.limits, .model = model});
  visit_batches(runner, corpus, {&out}, [&](const WeightedBatch& batch, Task& task) {
    const std::span<const std::string_view> terms = batch.counts().terms;
    KeywordRows rows(layout, task);
    Buffer<uint32_t> image;
    Buffer<Keyword> keywords;
    for (size_t document = 0; document < batch.documents(); ++document) {
      find_image(batch, document, options.count, image);
      sort_image(batch, image);
      keywords.clear();
      for (const uint32_t entry : image) {
        keywords.push_back({terms[batch.ranks()[entry]], batch.weights()[entry]});
      }
      rows.write(batch.id(document), keywords);
    }
    rows.finish();
  });
}

// With the frequencies at hand, one stage does it all.
class ModelMapper final : public Mapper {
 public:
  ModelMapper(const KeywordOptions& options, const TfidfModel& model, const RowLayout& layout)
      : options_(options), model_(model), layout_(layout) {}

  void map(Batch batch, Task& task) override {
    if (!extractor_) extractor_.emplace(options_, frequencies_of(model_), task.memory_share() / 4);
    KeywordRows rows(layout_, task);
    for (const Record& record : batch) rows.write(record.id, extractor_->extract(record.fields));
    rows.finish();
    extractor_->report(task.counters());
  }

 private:
  const KeywordOptions& options_;
  const TfidfModel& model_;
  const RowLayout& layout_;
  std::optional<KeywordExtractor> extractor_;
};

}  // namespace

AnalysisOptions analysis_for_model(AnalysisOptions model, const KeywordOptions& options) {
  if (options.method == KeywordMethod::kStems) return model;
  if (model.stem == "none") model.stem = options.analysis.stem;
  if (model.stop_words.empty()) model.stop_words = options.analysis.stop_words;
  return model;
}

void list_keywords(Runner& runner, const KeywordOptions& options, const TfidfModel* model,
                   RowFormat format, Sink& out) {
  const RowLayout layout = keyword_layout(format);
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out);
  if (options.method == KeywordMethod::kStems) {
    list_stems(runner, options, model, layout, *rows);
  } else if (model == nullptr) {
    list_corpus_phrases(runner, options, layout, *rows);
  } else {
    runner.map({.name = "choosing",
                .make_mapper = maker<ModelMapper>(options, *model, layout),
                .outputs = {rows.get()}});
  }
  rows->finish();
}

}  // namespace thresher
