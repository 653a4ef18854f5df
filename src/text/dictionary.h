#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "text/chinese_data.h"

namespace thresher {

class UserDictionary;

struct WordFacts {
  // jieba's part of speech. An unlisted word gets "m" if it is a number, "eng" if it is Latin, "nr"
  // or "n" if it is Han, and else "x". Valid while the dictionary is.
  std::string_view tag;
  uint32_t frequency;  // Zero if unlisted.
};

// The built-in Chinese words together with a user's. Cheap to make and to copy. Thread-safe.
class Dictionary {
 public:
  static constexpr uint32_t kTotalFrequency = thresher::kTotalFrequency;

  // `user_words` is AnalysisOptions::dictionary.
  explicit Dictionary(std::string_view user_words = {});

  // `word` is folded, but not stemmed. Compounds that the segmenter cuts are listed too.
  WordFacts describe(std::string_view word) const;

 private:
  std::shared_ptr<const UserDictionary> user_;
};

}  // namespace thresher
