#include "search/document_keywords.h"

#include <vector>

#include "index/placed_tokens.h"
#include "keywords/keywords.h"
#include "search/query_plan.h"
#include "search/snippet.h"
#include "text/stop_words.h"
#include "text/utf8.h"

namespace thresher {
namespace {

constexpr size_t kCache = 8 * kMiB;

KeywordOptions options_for(const IndexSettings& settings) {
  KeywordOptions options{.count = DocumentKeywords::kMost};
  options.analysis.stem = "auto";
  options.analysis.stop_words = load_stop_words("auto");
  options.analysis = analysis_for_model(settings.analysis_by(HanUnits::kWords), options);
  return options;
}

}  // namespace

DocumentKeywords::DocumentKeywords(std::shared_ptr<const IndexReader> index)
    : index_(std::move(index)),
      extractor_(options_for(index_->settings()),
                 {.documents = index_->documents(),
                  .of = [this](std::string_view word) { return frequency_of(word); },
                  .stemmed = index_->settings().analysis.stem != "none"},
                 kCache) {}

// The index holds Chinese by characters, so a word of it is counted as their phrase.
uint64_t DocumentKeywords::frequency_of(std::string_view word) const {
  if (index_->settings().analysis.tokenizer != Tokenizer::kUnicode || !starts_with_han(word)) {
    return index_->document_frequency(word);
  }
  Query phrase{.kind = Query::Kind::kPhrase};
  for (uint32_t end = 0, begin = 0; begin < word.size(); begin = end) {
    next_character(word, end);
    phrase.terms.emplace_back(word.substr(begin, end - begin));
  }
  if (phrase.terms.size() == 1) return index_->document_frequency(word);
  deadline_.check();
  return QueryPlan(*index_, phrase, {}, deadline_).count();
}

std::span<const Keyword> DocumentKeywords::of(const Document& document, SearchDeadline deadline) {
  deadline_ = deadline;
  std::vector<std::string_view> fields;
  size_t room = kLongestText;
  for (const std::string& field : document.fields) {
    fields.push_back(leading_characters(field, room));
    room -= fields.back().size();
  }
  return extractor_.extract(fields);
}

std::string likeness_query(std::span<const Keyword> keywords) {
  constexpr size_t kKeywords = 12;
  std::string words;
  for (const Keyword& keyword : keywords.first(std::min(kKeywords, keywords.size()))) {
    (words += keyword.text) += ' ';
  }
  return words;
}

}  // namespace thresher
