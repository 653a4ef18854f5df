#include "weights/weights_by_term.h"

#include "output/decimals.h"
#include "output/row_sink.h"
#include "output/row_writer.h"
#include "weights/term_blocks.h"
#include "weights/term_counter.h"
#include "weights/weighted_batch.h"

namespace thresher {
namespace {

// A term's payload is a series of these: its documents' ids, each with a weight still to be
// multiplied by the idf.
void put_weight(Bytes& payload, std::string_view id, double weight) {
  put_string(payload, id);
  put_fixed(payload, weight);
}

class FrequencyMapper final : public Mapper {
 public:
  FrequencyMapper(const TfidfSettings& settings, Shuffle& terms)
      : weighting_(settings.weighting),
        counter_(settings.analysis, settings.ngrams),
        terms_(terms) {}

  void map(Batch batch, Task& task) override {
    const InvertedBatch counts = counter_.count(batch, task);
    ids_.clear();
    for (const Record& record : batch) ids_.push_back(record.id);
    emit_terms(counts, task, terms_, [&](size_t rank, Bytes& payload) {
      for (const auto [document, count] : counts.postings_of(rank)) {
        put_weight(payload, ids_[document],
                   term_frequency(weighting_, count, counts.lengths[document], 0));
      }
      return true;
    });
  }

 private:
  Weighting weighting_;
  TermCounter counter_;
  Shuffle& terms_;
  StringList ids_;  // Side by side, since they are read in no order.
};

struct Listing {
  RowFormat format;
  Idf idf;
  TermLimits limits;
  uint64_t documents;
  bool counts_terms;  // False if an earlier stage has.

  bool joined() const { return format == RowFormat::kTsv || format == RowFormat::kSequenceFile; }
  RowLayout layout() const {
    return joined() ? RowLayout{format, {{"key"}, {"weight"}}, false} : weight_rows(format);
  }
};

class Lister final : public Reducer {
 public:
  explicit Lister(const Listing& listing) : listing_(listing), layout_(listing.layout()) {}

  void reduce(Slice& slice, Task& task) override {
    RowWriter rows(layout_, task.output(0));
    uint64_t kept = 0;
    uint64_t postings = 0;
    for (const Group& term : slice.groups()) {
      if (!listing_.limits.admits(term.count, listing_.documents)) continue;
      ++kept;
      postings += term.count;
      const double idf = inverse_document_frequency(listing_.idf, term.count, listing_.documents);
      for (const Part& part : term.parts) {
        list(term.key, idf, slice.payload(part), rows);
        task.offer_output();
      }
    }
    if (!listing_.counts_terms) return;
    task.counters().add(counter::kDroppedTerms, slice.groups().size() - kept);
    task.counters().add(counter::kTerms, kept);
    task.counters().add(counter::kPostings, postings);
  }

 private:
  void list(std::string_view term, double idf, std::string_view payload, RowWriter& rows) {
    key_.clear();
    key_.append(term);
    key_.push_back('|');
    for (ByteReader reader(payload); !reader.empty();) {
      const std::string_view id = reader.string();
      const double weight = reader.fixed<double>() * idf;
      if (listing_.joined()) {
        key_.resize(term.size() + 1);
        key_.append(id);
        rows.text(view(key_)).encoded(decimals_.format(weight));
      } else {
        rows.text(id).text(term).real(weight);
      }
    }
  }

  const Listing& listing_;
  RowLayout layout_;
  Bytes key_;
  EightDecimals decimals_;
};

void list(Runner& runner, Shuffle& terms, const Listing& listing, Sink& out) {
  const std::unique_ptr<RowSink> rows = make_row_sink(listing.layout(), out);
  runner.reduce(
      terms, {.name = "writing", .make_reducer = maker<Lister>(listing), .outputs = {rows.get()}});
  rows->finish();
}

}  // namespace

RowLayout weight_rows(RowFormat format) {
  return {format, {{"id"}, {"term"}, {"weight", ColumnType::kReal}}};
}

bool needs_one_shuffle(const TfidfOptions& options) {
  const Weighting& weighting = options.settings.weighting;
  return weighting.norm == Norm::kNone && weighting.tf != Tf::kBm25 && !options.limits.max_features;
}

void list_by_term(Runner& runner, const TfidfOptions& options, RowFormat format, Sink& out) {
  const std::unique_ptr<Shuffle> terms = runner.make_shuffle();
  const StageResult counted =
      runner.map({.name = "counting",
                  .make_mapper = maker<FrequencyMapper>(options.settings, *terms),
                  .expansion = TermCounter::expansion(options.settings.ngrams),
                  .feeds = terms.get()});
  const uint64_t documents = counted.counters[counter::kDocuments];
  options.limits.require_possible(documents);
  list(runner, *terms, {format, options.settings.weighting.idf, options.limits, documents, true},
       out);
}

void list_by_term(Runner& runner, const CountedCorpus& corpus, RowFormat format, Sink& out) {
  const std::unique_ptr<Shuffle> terms = runner.make_shuffle();
  visit_batches(runner, corpus, {}, [&terms](const WeightedBatch& batch, Task& task) {
    // Terms come in the order of each document's entries.
    Buffer<uint32_t> next_entries;
    next_entries.append(batch.row_begins());
    const InvertedBatch counts = batch.counts();
    emit_terms(counts, task, *terms, [&](size_t rank, Bytes& payload) {
      if (!batch.is_kept(rank)) return false;
      for (const auto [document, count] : counts.postings_of(rank)) {
        put_weight(payload, batch.id(document), batch.weights()[next_entries[document]++]);
      }
      return true;
    });
  });
  list(runner, *terms, {format, Idf::kNone, {}, corpus.shape.rows, false}, out);
}

}  // namespace thresher
