#include "weights/token_listing.h"

#include <optional>

#include "output/row_sink.h"
#include "output/row_writer.h"
#include "text/dictionary.h"
#include "weights/term_counter.h"

namespace thresher {
namespace {

class TokenLister final : public Mapper {
 public:
  TokenLister(const TokenOptions& options, const RowLayout& layout)
      : analyser_(options.analysis), layout_(layout) {
    if (options.tags) dictionary_.emplace(options.analysis.dictionary);
  }

  void map(Batch batch, Task& task) override {
    trim_vocabulary(analyser_, task);
    tags_.clear();
    RowWriter rows(layout_, task.output(0));
    uint64_t tokens = 0;
    for (const Record& record : batch) {
      line_.clear();
      for (const std::string_view field : record.fields) {
        tokens += dictionary_ ? add_tagged_terms(field) : add_terms(field);
      }
      if (layout_.header) rows.text(record.id);
      rows.text(view(line_).substr(0, line_.size() - 1));
      task.offer_output();
    }
    task.counters().add(counter::kTokens, tokens);
    analyser_.report(task.counters());
  }

 private:
  void add(std::string_view text, char after) {
    line_.append(text);
    line_.push_back(after);
  }

  size_t add_terms(std::string_view text) {
    size_t count = 0;
    analyser_.for_terms(text, [&](std::span<const TermId> terms) {
      count += terms.size();
      for (const TermId term : terms) add(analyser_.vocabulary()[term], ' ');
    });
    return count;
  }

  size_t add_tagged_terms(std::string_view text) {
    const Vocabulary& vocabulary = analyser_.vocabulary();
    size_t count = 0;
    analyser_.for_tokens(text, [&](std::span<const Token> tokens) {
      tags_.resize(vocabulary.size(), {});
      for (const Token& token : tokens) {
        if (token.stop) continue;
        std::string_view& tag = tags_[number(token.word)];
        if (tag.empty()) tag = dictionary_->describe(vocabulary[token.word]).tag;
        add(vocabulary[token.term], '/');
        add(tag, ' ');
        ++count;
      }
    });
    return count;
  }

  Analyser analyser_;
  std::optional<Dictionary> dictionary_;  // Only for tags.
  Buffer<std::string_view> tags_;         // By word; empty until it is looked up.
  const RowLayout& layout_;
  Bytes line_;
};

}  // namespace

void list_tokens(Runner& runner, const TokenOptions& options, RowFormat format, Sink& out) {
  const bool bare = format == RowFormat::kTsv || format == RowFormat::kTable;
  const RowLayout layout =
      bare ? RowLayout{format, {{"terms"}}, false} : RowLayout{format, {{"id"}, {"terms"}}};
  const std::unique_ptr<RowSink> rows = make_row_sink(layout, out, /*live=*/true);
  runner.map({.name = "analysing",
              .make_mapper = maker<TokenLister>(options, layout),
              .outputs = {rows.get()}});
  rows->finish();
}

}  // namespace thresher
