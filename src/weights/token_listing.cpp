#include "weights/token_listing.h"

#include "output/row_sink.h"
#include "output/row_writer.h"
#include "weights/term_counter.h"

namespace thresher {
namespace {

class TokenLister final : public Mapper {
 public:
  TokenLister(const AnalysisOptions& analysis, const RowLayout& layout)
      : analyser_(analysis), layout_(layout) {}

  void map(Batch batch, Task& task) override {
    trim_vocabulary(analyser_, task);
    RowWriter rows(layout_, task.output(0));
    uint64_t tokens = 0;
    for (const Record& record : batch) {
      line_.clear();
      for (const std::string_view field : record.fields) {
        analyser_.for_terms(field, [&](std::span<const TermId> terms) {
          tokens += terms.size();
          for (const TermId term : terms) {
            line_.append(analyser_.vocabulary()[term]);
            line_.push_back(' ');
          }
        });
      }
      if (layout_.header) rows.text(record.id);
      rows.text(view(line_).substr(0, line_.size() - 1));
      task.offer_output();
    }
    task.counters().add(counter::kTokens, tokens);
    analyser_.report(task.counters());
  }

 private:
  Analyser analyser_;
  const RowLayout& layout_;
  Bytes line_;
};

}  // namespace

void list_tokens(Runner& runner, const AnalysisOptions& analysis, RowFormat format, Sink& out) {
  const bool bare = format == RowFormat::kTsv || format == RowFormat::kTable;
  const RowLayout layout =
      bare ? RowLayout{format, {{"terms"}}, false} : RowLayout{format, {{"id"}, {"terms"}}};
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out, /*live=*/true);
  runner.map({.name = "analysing",
              .make_mapper = maker<TokenLister>(analysis, layout),
              .outputs = {rows.get()}});
  rows->finish();
}

}  // namespace thresher
