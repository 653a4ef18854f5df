#include "index/postings_listing.h"

#include <algorithm>

#include "index/position_inverter.h"
#include "output/row_sink.h"
#include "weights/term_blocks.h"
#include "weights/term_counter.h"

namespace thresher {
namespace {

// A term's payload holds for each document its id and count, and then its places if there are any.
struct Plan {
  const PostingsOptions& options;
  PostingsForm form;
  std::vector<std::string> wanted;
  Shuffle& terms;

  bool line_offsets() const { return options.layout == PostingsLayout::kHadoopOffsets; }
};

class PostingsMapper final : public Mapper {
 public:
  explicit PostingsMapper(const Plan& plan) : plan_(plan), analyser_(plan.options.analysis) {}

  void map(Batch batch, Task& task) override {
    trim_vocabulary(analyser_, task);
    ids_.clear();
    places_.clear();
    first_places_.clear();
    for (const Record& record : batch) {
      first_places_.push_back(places_.size());
      add(record);
      inverter_.end_document();
      ids_.push_back(record.id);
    }
    const PositionedBatch inverted = inverter_.finish(analyser_.vocabulary());
    const InvertedBatch& counts = inverted.counts;
    count_tokens(counts, analyser_, task);

    emit_terms(counts, task, plan_.terms, [&](size_t rank, Bytes& payload) {
      const bool wanted = plan_.options.terms.empty() ||
                          std::ranges::binary_search(plan_.wanted, counts.terms[rank]);
      if (wanted) put_postings(counts.postings_of(rank), inverted.gaps_of(rank).data(), payload);
      return wanted;
    });
  }

 private:
  void put_postings(std::span<const Posting> postings, const uint32_t* gaps, Bytes& payload) const {
    for (const auto [document, count] : postings) {
      put_string(payload, ids_[document]);
      put_varint(payload, count);
      if (!plan_.form.places) continue;
      size_t token = first_places_[document];
      for (uint32_t left = count; left > 0; --left, ++token) {
        put_varint(payload, places_[token += *gaps++]);
      }
    }
  }

  void add(const Record& record) {
    uint32_t field_start = 0;
    for (const std::string_view field : record.fields) {
      if (plan_.form.places) {
        field_start += add_with_places(field, field_start) + 1;
      } else {
        analyser_.for_terms(field, [this](std::span<const TermId> terms) { inverter_.add(terms); });
      }
    }
  }

  // Places count from `start`, and stop words take one too. Returns how many the field takes.
  uint32_t add_with_places(std::string_view field, uint32_t start) {
    uint32_t position = 0;
    size_t line_begin = 0;
    size_t line_end = plan_.line_offsets() ? field.find('\n') : std::string_view::npos;
    analyser_.for_tokens(field, [&](std::span<const Token> tokens) {
      terms_.clear();
      for (const Token& token : tokens) {
        for (; line_end < token.source.begin; line_end = field.find('\n', line_begin)) {
          line_begin = line_end + 1;
        }
        if (!token.stop) {
          terms_.push_back(token.term);
          places_.push_back(start +
                            (plan_.line_offsets() ? static_cast<uint32_t>(line_begin) : position));
        }
        ++position;
      }
      inverter_.add(terms_);
    });
    return plan_.line_offsets() ? static_cast<uint32_t>(field.size()) : position;
  }

  const Plan& plan_;
  Analyser analyser_;
  PositionInverter inverter_;
  StringList ids_;
  Buffer<TermId> terms_;
  Buffer<uint32_t> places_;      // Of each token of the batch.
  Buffer<size_t> first_places_;  // By document.
};

class PostingsReducer final : public Reducer {
 public:
  explicit PostingsReducer(const Plan& plan) : form_(plan.form) {}

  void reduce(Slice& slice, Task& task) override {
    PostingsWriter writer(form_, task);
    for (const Group& term : slice.groups()) {
      writer.begin_term(term.key);
      for (const Part& part : term.parts) {
        for (ByteReader reader(slice.payload(part)); !reader.empty();) {
          const std::string_view id = reader.string();
          const uint64_t count = reader.varint();
          places_.resize(form_.places ? count : 0);
          for (uint32_t& place : places_) place = static_cast<uint32_t>(reader.varint());
          writer.add(id, count, places_);
        }
      }
      writer.end_term();
    }
    writer.finish();
  }

 private:
  const PostingsForm& form_;
  Buffer<uint32_t> places_;
};

}  // namespace

std::vector<std::string> terms_of(const std::vector<std::string>& texts,
                                  const AnalysisOptions& analysis) {
  Analyser analyser(analysis);
  std::vector<std::string> terms;
  for (const std::string& text : texts) {
    analyser.for_tokens(text, [&](std::span<const Token> tokens) {
      for (const Token& token : tokens) terms.emplace_back(analyser.vocabulary()[token.term]);
    });
  }
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

void list_postings(Runner& runner, const PostingsOptions& options, RowFormat format, Sink& out) {
  const std::unique_ptr<Shuffle> terms = runner.make_shuffle();
  const Plan plan{options, PostingsForm(options.layout, options.positions, format),
                  terms_of(options.terms, options.analysis), *terms};
  runner.map(
      {.name = "inverting", .make_mapper = maker<PostingsMapper>(plan), .feeds = terms.get()});
  const std::unique_ptr<RowSink> rows = make_row_sink(plan.form.rows, out);
  runner.reduce(
      *terms,
      {.name = "writing", .make_reducer = maker<PostingsReducer>(plan), .outputs = {rows.get()}});
  rows->finish();
}

}  // namespace thresher
