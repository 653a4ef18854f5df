#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "index/index_settings.h"
#include "search/query.h"
#include "text/analyser.h"

namespace thresher {

// Turns the texts in a query into leaves, as an index's documents were analysed. Not thread-safe.
class QueryAnalyser {
 public:
  static constexpr size_t kMostTerms = 10'000;
  static constexpr size_t kMostPrefixes = 100;

  explicit QueryAnalyser(const IndexSettings& settings);

  // False for bytes that the tokenizer cannot read.
  bool accepts(std::string_view text) const;
  // Starts counting toward the limits, past which the other methods throw Error.
  void begin_query();
  // Appends a term for each word, or for a Chinese word the phrase of its characters. With
  // `ends_in_prefix`, the last word is the start of one.
  void add_words(std::string_view text, bool ends_in_prefix, std::vector<Query>& out);
  // Empty if `text` has no words.
  Query phrase(std::string_view text, uint32_t slack);

  // The analyser of documents. Its ids last until begin_query().
  Analyser& analyser() { return by_characters_; }

 private:
  void count_terms(size_t terms);
  Query leaf_of(std::span<const Token> tokens);
  Query prefix_of(const Token& token);

  AnalysisOptions word_options_;
  Analyser by_characters_;
  std::unique_ptr<Analyser> by_words_;  // Made for the first Chinese query.
  Stemmer stemmer_;
  Buffer<Token> tokens_;
  Buffer<Token> room_;
  size_t terms_ = 0;
  size_t prefixes_ = 0;
};

}  // namespace thresher
