#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "keywords/options.h"
#include "keywords/ranker.h"
#include "keywords/word_reader.h"
#include "weights/tfidf_model.h"

namespace thresher {

// The corpus that a text is weighed against. If it is empty, all terms are alike.
struct DocumentFrequencies {
  uint64_t documents = 0;
  // How many of them hold a term. It is asked once about each, and must not change its mind.
  std::function<uint64_t(std::string_view)> of;
  // If the corpus was counted without stems, `of` is asked about words instead.
  bool stemmed = true;
};

// `model` must outlive the result.
DocumentFrequencies frequencies_of(const TfidfModel& model);

// The words and phrases of one document at a time, whatever the options' method. Against the
// frequencies of a corpus, they are those that list_keywords() gives. Not thread-safe.
class KeywordExtractor {
 public:
  // It remembers what it has learnt of words in about `cache` bytes.
  KeywordExtractor(const KeywordOptions& options, DocumentFrequencies frequencies, size_t cache);

  // A document is at most 1 GiB. The result is best first, and valid until the next call.
  std::span<const Keyword> extract(std::span<const std::string_view> fields);

  // Adds the tokens and long words since the last call.
  void report(Counters& counters);

 private:
  float rarity_of(TermId term);

  DocumentFrequencies frequencies_;
  TermLimits limits_;
  size_t cache_;
  WordReader reader_;
  Ranker ranker_;
  Buffer<Word> words_;
  Buffer<TermId> forms_;
  Buffer<float> known_;     // By term or word; negative until it is looked up.
  Buffer<float> rarities_;  // By term, for this document.
  Bytes text_;
  uint64_t tokens_ = 0;
};

}  // namespace thresher
