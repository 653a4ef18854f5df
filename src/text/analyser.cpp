#include "text/analyser.h"

#include <algorithm>
#include <string>
#include <utility>

namespace thresher {
namespace {

constexpr uint32_t kStop = Vocabulary::kMostTerms;
constexpr uint32_t kDropped = kStop << 1;
constexpr uint32_t kUnknown = UINT32_MAX;

// `entry` as the splitter folds it; empty if it holds a separator, since no word can equal it then.
std::string fold(WordSplitter& splitter, std::string_view entry) {
  std::string folded;
  if (entry.empty()) return folded;
  const Words split = splitter.split(entry, 0);
  uint32_t covered = 0;
  for (size_t index = 0; index < split.words.size(); ++index) {
    if (split.sources[index].begin > covered) return {};
    covered = split.sources[index].end;
    folded += split.words[index].in(split.bytes);
  }
  return covered == entry.size() ? folded : std::string();
}

}  // namespace

Analyser::Analyser(const AnalysisOptions& options)
    : tokenizer_(options.tokenizer), splitter_(options), stemmer_(options.stem) {
  for (const std::string& entry : options.stop_words) {
    const std::string word = fold(splitter_, entry);
    if (!word.empty() && number(vocabulary_.intern(word)) == stop_words_.size()) {
      stop_words_.push_back(word);
    }
  }
}

void Analyser::forget() {
  vocabulary_.clear();
  meanings_.clear();
  for (size_t index = 0; index < stop_words_.size(); ++index) {
    vocabulary_.intern(stop_words_[index]);
  }
}

void Analyser::report(Counters& counters) {
  if (long_words_ != 0) counters.add(counter::kLongWords, std::exchange(long_words_, 0));
}

size_t Analyser::memory() const {
  return splitter_.memory() + vocabulary_.memory() + meanings_.memory() + ids_.memory() +
         tokens_.memory();
}

// Leaves the words' ids in ids_.
Words Analyser::next_words(std::string_view text, uint32_t& place) {
  const Words split = splitter_.split(text, place);
  place = split.end;
  ids_.resize(split.words.size());
  vocabulary_.intern(split.bytes, split.words, ids_.data());
  return split;
}

[[gnu::always_inline]] inline uint32_t Analyser::meaning_of(TermId word) {
  const uint32_t meaning = meanings_[number(word)];
  if (meaning == kUnknown) [[unlikely]] {
    return work_out_meaning(word);
  }
  return meaning;
}

bool Analyser::words_are_terms() const {
  return tokenizer_ == Tokenizer::kUnicode && stop_words_.empty() && !stemmer_.changes_words() &&
         vocabulary_.longest() <= kLongestWord;
}

std::span<const TermId> Analyser::next_terms(std::string_view text, uint32_t& place) {
  next_words(text, place);
  if (words_are_terms()) return ids_;
  meanings_.resize(vocabulary_.size(), kUnknown);
  // Two passes, so that no store's address waits for a meaning; see base/scatter.h.
  for (TermId& id : ids_) id = TermId{meaning_of(id)};
  TermId* kept = ids_.data();
  for (const TermId meaning : ids_) {
    *kept = meaning;
    kept += static_cast<int>(number(meaning) < kStop);
  }
  return {ids_.data(), kept};
}

// Leaves the terms in ids_, and returns how many are stop words.
size_t Analyser::next_all_terms(std::string_view text, uint32_t& place) {
  next_words(text, place);
  if (words_are_terms()) return 0;
  meanings_.resize(vocabulary_.size(), kUnknown);
  size_t stop_words = 0;
  TermId* kept = ids_.data();
  for (const TermId word : ids_) {
    const uint32_t meaning = meaning_of(word);
    if (meaning >= kDropped) [[unlikely]] {
      continue;
    }
    *kept++ = TermId{meaning & (kStop - 1)};
    stop_words += static_cast<size_t>(meaning >= kStop);
  }
  ids_.truncate(kept);
  return stop_words;
}

std::span<const Token> Analyser::next_tokens(std::string_view text, uint32_t& place) {
  const uint32_t begin = place;
  const std::span<const ByteRange> sources = next_words(text, place).sources;
  meanings_.resize(vocabulary_.size(), kUnknown);
  tokens_.resize(sources.size());
  Token* kept = tokens_.data();
  for (size_t index = 0; index < sources.size(); ++index) {
    const uint32_t meaning = meaning_of(ids_[index]);
    if (meaning >= kDropped) [[unlikely]] {
      continue;
    }
    *kept++ = {.term = TermId{meaning & (kStop - 1)},
               .word = ids_[index],
               .source = {begin + sources[index].begin, begin + sources[index].end},
               .stop = meaning >= kStop};
  }
  return {tokens_.data(), kept};
}

uint32_t Analyser::work_out_meaning(TermId word) {
  const std::string_view text = vocabulary_[word];
  if (tokenizer_ == Tokenizer::kUnicode && text.size() > kLongestWord) {
    ++long_words_;
    return kDropped;  // Not remembered, so that each one is counted.
  }
  uint32_t meaning = kDropped;
  if (!is_dropped(text)) {
    const std::string_view stem = stemmer_.stem(text);
    meaning = number(stem == text ? word : vocabulary_.intern(stem));
    if (number(word) < stop_words_.size()) meaning |= kStop;
  }
  return meanings_[number(word)] = meaning;
}

bool Analyser::is_dropped(std::string_view word) const {
  if (tokenizer_ == Tokenizer::kHadoop) {
    return word[0] < 'a' || word.find('_') != std::string_view::npos;
  }
  const auto continues_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  return tokenizer_ == Tokenizer::kSklearn &&
         std::ranges::all_of(word.substr(1), continues_character);
}

}  // namespace thresher
