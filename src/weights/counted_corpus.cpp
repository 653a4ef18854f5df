#include "weights/counted_corpus.h"

#include <array>
#include <optional>

#include "engine/replies.h"
#include "output/escape.h"
#include "weights/feature_cutoff.h"
#include "weights/kept_counts.h"
#include "weights/term_counter.h"

namespace thresher {
namespace {

enum Output : uint8_t { kTermLines, kSavedModel, kTermTotals };

class PlainCounter final : public BatchCounter {
 public:
  explicit PlainCounter(const CountingPlan& plan)
      : counter_(plan.settings.analysis, plan.settings.ngrams), keep_terms_(plan.keep_terms) {}

  InvertedBatch count(Batch batch, Task& task, Bytes& kept) override {
    const InvertedBatch counts = counter_.count(batch, task);
    kept = encode_counts(batch, counts, keep_terms_);
    return counts;
  }

 private:
  TermCounter counter_;
  bool keep_terms_;
};

class CountingMapper final : public Mapper {
 public:
  CountingMapper(const CountingPlan& plan, Shuffle& terms, Shuffle& batches)
      : plan_(plan),
        terms_(terms),
        batches_(batches),
        counter_(plan.make_counter ? plan.make_counter() : std::make_unique<PlainCounter>(plan)) {}

  void map(Batch batch, Task& task) override {
    Bytes kept;
    const InvertedBatch counts = counter_->count(batch, task, kept);
    const Origin origin = task.new_origin();
    BlockBuilder block(origin);
    for (size_t rank = 0; rank < counts.terms.size(); ++rank) {
      const std::span<const Posting> postings = counts.postings_of(rank);
      if (plan_.limits.max_features || plan_.term_totals != nullptr) {
        uint64_t occurrences = 0;
        for (const Posting posting : postings) occurrences += posting.count;
        put_varint(block.payload(), occurrences);
      }
      block.add(counts.terms[rank], postings.size());
    }
    task.emit(terms_, std::move(block).finish());
    keep(task, batches_, origin, batch.size(), std::move(kept));
    put_fixed(task.shared(), origin);
    put_varint(task.shared(), batch.size());
  }

 private:
  const CountingPlan& plan_;
  Shuffle& terms_;
  Shuffle& batches_;
  std::unique_ptr<BatchCounter> counter_;
};

// Decides on each term and tells the batches that hold it. Shares the columns that its slice adds.
class TermChooser final : public Reducer {
 public:
  TermChooser(const CountingPlan& plan, const CountedCorpus& corpus, const FeatureCutoff& cutoff)
      : plan_(plan), corpus_(corpus), cutoff_(cutoff) {
    for (size_t frequency = 1; frequency < rare_idfs_.size(); ++frequency) {
      rare_idfs_[frequency] = idf(frequency);
    }
  }

  void reduce(Slice& slice, Task& task) override {
    next_column_ = 0;
    ties_left_ = cutoff_.ties.contains(task.number()) ? cutoff_.ties.at(task.number()) : 0;
    uint64_t terms = 0;
    uint64_t postings = 0;
    for (const Group& term : slice.groups()) {
      const TermAnswer answer = plan_.model != nullptr ? look_up(term) : choose(term, slice, task);
      for (const Part& part : term.parts) put_fixed(replies_.to(part), answer);
      if (answer.column == TermAnswer::kDropped) continue;
      ++terms;
      postings += term.count;
    }
    const Origin origin = task.new_origin();
    replies_.send(task, *corpus_.batches, origin);
    put_fixed(task.shared(), origin);
    put_varint(task.shared(), plan_.model != nullptr ? 0 : terms);
    task.counters().add(counter::kTerms, terms);
    task.counters().add(counter::kDroppedTerms, slice.groups().size() - terms);
    task.counters().add(counter::kPostings, postings);
  }

 private:
  static constexpr TermAnswer kDropped = {0, TermAnswer::kDropped};

  double idf(uint64_t frequency) const {
    return inverse_document_frequency(corpus_.weighting.idf, frequency, corpus_.size.documents);
  }

  TermAnswer answer(uint64_t frequency, size_t column) const {
    return {frequency < rare_idfs_.size() ? rare_idfs_[frequency] : idf(frequency),
            static_cast<uint32_t>(column)};
  }

  TermAnswer look_up(const Group& term) {
    const TfidfModel& model = *plan_.model;
    next_column_ = model.lower_bound(term.key, next_column_);
    if (next_column_ == model.size() || model.term(next_column_) != term.key) return kDropped;
    return answer(model.frequency(next_column_), next_column_);
  }

  TermAnswer choose(const Group& term, Slice& slice, Task& task) {
    if (!plan_.limits.admits(term.count, corpus_.size.documents)) return kDropped;
    if (plan_.limits.max_features) {
      const uint64_t occurrences = occurrences_of(term, slice);
      const bool tied = occurrences == cutoff_.occurrences;
      if (occurrences < cutoff_.occurrences || (tied && ties_left_ == 0)) return kDropped;
      if (tied) --ties_left_;
    }
    if (plan_.term_lines != nullptr) put_tsv_line(task.output(kTermLines), term.key);
    if (plan_.saved_model != nullptr)
      put_model_term(task.output(kSavedModel), term.key, term.count);
    if (plan_.term_totals != nullptr) {
      Bytes& totals = task.output(kTermTotals);
      put_string(totals, term.key);
      put_varint(totals, term.count);
      put_varint(totals, occurrences_of(term, slice));
    }
    return answer(term.count, next_column_++);
  }

  const CountingPlan& plan_;
  const CountedCorpus& corpus_;
  const FeatureCutoff& cutoff_;
  std::array<double, 64> rare_idfs_{};  // By frequency. Nearly all terms are among them.
  Replies replies_;
  size_t next_column_ = 0;
  uint64_t ties_left_ = 0;
};

void count_batches(Runner& runner, const CountingPlan& plan, Shuffle& terms,
                   CountedCorpus& corpus) {
  const StageResult result =
      runner.map({.name = "counting",
                  .make_mapper = maker<CountingMapper>(plan, terms, *corpus.batches),
                  .expansion = plan.expansion,
                  .feeds = plan.limits.max_features ? nullptr : &terms});
  for (ByteReader batches(view(result.shared)); !batches.empty();) {
    corpus.origins.push_back(batches.fixed<Origin>());
    corpus.first_rows.push_back(corpus.shape.rows);
    corpus.shape.rows += batches.varint();
  }
  corpus.size = plan.model != nullptr
                    ? plan.model->corpus()
                    : CorpusSize{corpus.shape.rows, result.counters[counter::kTokens]};
}

void choose_terms(Runner& runner, const CountingPlan& plan, Shuffle& terms, CountedCorpus& corpus) {
  const uint64_t documents = corpus.size.documents;
  plan.limits.require_possible(documents);
  FeatureCutoff cutoff;
  if (plan.limits.max_features) cutoff = find_feature_cutoff(runner, terms, plan.limits, documents);

  std::optional<FrameWriter> model;
  if (plan.saved_model != nullptr) {
    Bytes header;
    put_model_header(header, plan.settings, corpus.size);
    model.emplace(*plan.saved_model, kTfidfModelFile).write(view(header));
  }
  const StageResult result = runner.reduce(
      terms, {.name = "merging",
              .make_reducer = maker<TermChooser>(plan, corpus, cutoff),
              .outputs = {plan.term_lines, model ? &*model : nullptr, plan.term_totals}});
  if (model) model->finish();
  for (ByteReader slices(view(result.shared)); !slices.empty();) {
    corpus.first_columns[slices.fixed<Origin>()] = corpus.shape.columns;
    corpus.shape.columns += slices.varint();
  }
  corpus.shape.entries = result.counters[counter::kPostings];
}

void list_terms(const TfidfModel& model, Sink& out) {
  Bytes lines;
  for (size_t column = 0; column < model.size(); ++column) {
    put_tsv_line(lines, model.term(column));
    if (lines.size() >= kMiB || column + 1 == model.size())
      out.write(view(std::exchange(lines, {})));
  }
}

}  // namespace

CountedCorpus count_corpus(Runner& runner, const CountingPlan& plan) {
  const std::unique_ptr<Shuffle> terms = runner.make_shuffle();
  CountedCorpus corpus{.batches = runner.make_shuffle(), .weighting = plan.settings.weighting};
  count_batches(runner, plan, *terms, corpus);
  choose_terms(runner, plan, *terms, corpus);
  if (plan.model != nullptr) {
    corpus.shape.columns = plan.model->size();
    if (plan.term_lines != nullptr) list_terms(*plan.model, *plan.term_lines);
  }
  return corpus;
}

}  // namespace thresher
