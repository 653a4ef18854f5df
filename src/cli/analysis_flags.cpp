#include "cli/analysis_flags.h"

#include "text/stemmer.h"
#include "text/stop_words.h"
#include "text/user_dictionary.h"

namespace thresher {

void AnalysisFlags::declare(Flags& flags) {
  flags.group("Analysis");
  flags.choice("--tokenizer", "What a word is (default unicode)", kTokenizers, tokenizer_);
  flags.text("--stem", "auto|none|LANGUAGE",
             fmt::format("Snowball stems; auto is English and Russian (default {})", fallback_),
             stem_);
  flags
      .text("--stop-words", "auto|none|en|ru|zh|hadoop|FILE",
            fmt::format("Words to leave out (default {})", fallback_), stop_words_)
      .use = PathUse::kRead;
  flags
      .text("--dictionary", "FILE", "More Chinese words: lines of WORD [FREQUENCY] [TAG]",
            dictionary_)
      .use = PathUse::kRead;
}

AnalysisOptions AnalysisFlags::options() const {
  return applied_to({.stem = fallback_, .stop_words = load_stop_words(fallback_)});
}

void AnalysisFlags::require_same(const AnalysisOptions& stored, const std::string& path) const {
  if (applied_to(stored) != stored) {
    throw Error("{}: it was made with other analysis options; leave them out to use its own", path);
  }
}

AnalysisOptions AnalysisFlags::applied_to(AnalysisOptions options) const {
  options.tokenizer = tokenizer_.value_or(options.tokenizer);
  options.stem = stem_.value_or(options.stem);
  if (stop_words_) options.stop_words = load_stop_words(*stop_words_);
  if (dictionary_) {
    if (options.tokenizer != Tokenizer::kUnicode) {
      throw Error("--dictionary needs --tokenizer unicode; the others do not cut Chinese");
    }
    options.dictionary = load_dictionary(*dictionary_);
  }
  const Stemmer exists(options.stem);
  return options;
}

}  // namespace thresher
