#pragma once

#include <memory>
#include <string>
#include <string_view>

struct sb_stemmer;

namespace thresher {

// Snowball stems of folded words. Not thread-safe.
class Stemmer {
 public:
  // `language` is "none", "auto" or a Snowball algorithm; any other throws Error, which lists them.
  explicit Stemmer(const std::string& language);

  bool changes_words() const { return general_ != nullptr; }
  // Valid until the next call, and while `word` is.
  std::string_view stem(std::string_view word);

 private:
  struct Delete {
    void operator()(sb_stemmer* stemmer) const;
  };
  using Handle = std::unique_ptr<sb_stemmer, Delete>;
  static Handle open(const char* algorithm);

  Handle general_;
  Handle cyrillic_;  // Only for "auto".
};

}  // namespace thresher
