#include "search/query_analyser.h"

#include <algorithm>
#include <array>

#include "base/units.h"
#include "formats/ascii.h"
#include "formats/text_encoding.h"
#include "index/placed_tokens.h"

namespace thresher {
namespace {

constexpr size_t kMostWordsKept = size_t{1} << 18;

// A prefix may reach into what stemming takes off: "universit*" has to find "university", which is
// stored as "univers". So it is also tried with each tail of these English and Russian endings.
constexpr auto kEndings = std::to_array<std::string_view>({
    "ational", "ization", "ities", "ity", "ement", "ness", "ance", "ence", "able",
    "ible",    "ing",     "ied",   "ive", "ize",   "ous",  "ful",  "ism",  "ate",
    "ant",     "er",      "ic",    "ly",  "ость",  "ого",  "ему",  "ами",  "ий",
    "ых",      "ая",      "ию",    "ее",  "ет",    "ов",   "ам",   "ться", "ла",
});

}  // namespace

QueryAnalyser::QueryAnalyser(const IndexSettings& settings)
    : word_options_(settings.analysis_by(HanUnits::kWords)),
      by_characters_(settings.analysis_by(HanUnits::kCharacters)),
      stemmer_(settings.analysis.stem) {}

bool QueryAnalyser::accepts(std::string_view text) const {
  return !reads_unicode(word_options_.tokenizer) || is_utf8(text);
}

void QueryAnalyser::begin_query() {
  terms_ = prefixes_ = 0;
  for (Analyser* analyser : {&by_characters_, by_words_.get()}) {
    if (analyser != nullptr && analyser->vocabulary().size() > kMostWordsKept) analyser->forget();
  }
}

void QueryAnalyser::count_terms(size_t terms) {
  terms_ += terms;
  if (terms_ > kMostTerms) {
    throw Error("the query is over the limit of {}; shorten it", format_count(kMostTerms, "term"));
  }
}

Query QueryAnalyser::leaf_of(std::span<const Token> tokens) {
  Query leaf{.kind = tokens.size() == 1 ? Query::Kind::kTerm : Query::Kind::kPhrase};
  for (const Token& token : tokens)
    leaf.terms.emplace_back(by_characters_.vocabulary()[token.term]);
  return leaf;
}

Query QueryAnalyser::prefix_of(const Token& token) {
  if (++prefixes_ > kMostPrefixes) {
    throw Error("the query is over the limit of {} prefixes; shorten it", kMostPrefixes);
  }
  const std::string prefix(by_characters_.vocabulary()[token.word]);
  Query leaf{.kind = Query::Kind::kPrefix, .terms = {prefix}};
  if (!stemmer_.changes_words()) return leaf;
  for (const std::string_view ending : kEndings) {
    const size_t letter = is_ascii(ending[0]) ? 1 : 2;
    for (size_t cut = 0; cut <= ending.size(); cut += letter) {
      if (cut != ending.size() && is_ascii(ending[0]) != is_ascii(prefix.back())) continue;
      const std::string word = prefix + std::string(ending.substr(cut));
      const std::string_view stem = stemmer_.stem(word);
      if (!stem.starts_with(prefix) && std::ranges::find(leaf.terms, stem) == leaf.terms.end()) {
        leaf.terms.emplace_back(stem);
      }
    }
  }
  return leaf;
}

void QueryAnalyser::add_words(std::string_view text, bool ends_in_prefix, std::vector<Query>& out) {
  tokens_.clear();
  by_characters_.for_tokens(text, [this](std::span<const Token> tokens) {
    count_terms(tokens.size());
    tokens_.append(tokens);
  });
  std::span<const Token> rest = tokens_;
  const auto is_han = [this](const Token& token) {
    return word_options_.tokenizer == Tokenizer::kUnicode &&
           starts_with_han(by_characters_.vocabulary()[token.term]);
  };
  const auto add = [&](size_t size, bool is_stop_word) {
    // Han characters are found inside any word anyway.
    if (ends_in_prefix && rest.size() == 1 && !is_han(rest[0])) {
      out.push_back(prefix_of(rest[0]));
    } else {
      out.emplace_back(leaf_of(rest.first(size))).is_stop_word = is_stop_word;
    }
    rest = rest.subspan(size);
  };
  if (rest.size() > 1 && std::ranges::any_of(rest, is_han)) {
    if (!by_words_) by_words_ = std::make_unique<Analyser>(word_options_);
    by_words_->for_tokens(text, [&](std::span<const Token> words) {
      for (const Token& word : words) {
        size_t size = 0;
        while (size < rest.size() && rest[size].source.begin < word.source.end) ++size;
        if (size != 0) add(size, word.stop);
      }
    });
  }
  while (!rest.empty()) add(1, rest[0].stop);
}

Query QueryAnalyser::phrase(std::string_view text, uint32_t slack) {
  tokens_.clear();
  for_placed_tokens(by_characters_, text, room_, [this](std::span<const Token> tokens) {
    count_terms(tokens.size());
    tokens_.append(tokens);
  });
  if (tokens_.empty()) return {};
  Query leaf = leaf_of(tokens_);
  leaf.slack = slack;
  return leaf;
}

}  // namespace thresher
