#include "classify/feature_extractor.h"

#include <xxhash.h>

#include <bit>
#include <utility>

#include "base/encoding.h"

namespace thresher {
namespace {

constexpr size_t kMostTermsKept = size_t{1} << 16;
// A long text has words enough, so only this many of its characters are taken in runs.
constexpr size_t kCharactersInRuns = 1000;
constexpr uint32_t kLongestRun = 4;
constexpr uint32_t kLongestHanRun = 2;

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

// Short runs of these occur everywhere, so they cost time and tell nothing.
bool is_alphabetic(const Glyph& glyph) {
  return glyph.kind == GlyphKind::kLatin || glyph.kind == GlyphKind::kCyrillic ||
         glyph.folded == U' ';
}

// The start of `text` that PlainText can take. It ends at white space if there is any.
std::string_view first_piece(std::string_view text) {
  if (text.size() <= PlainText::kLongest) return text;
  size_t end = text.find_last_of(" \t\n", PlainText::kLongest);
  if (end == std::string_view::npos || end == 0) {
    end = PlainText::kLongest;
    while (end > PlainText::kLongest - 3 && continues_character(text[end])) --end;
  }
  return text.substr(0, end);
}

// A tag's first letter is its class; any others refine it.
WordClass class_of(std::string_view tag) {
  if (tag.starts_with('n')) return WordClass::kNoun;
  if (tag.starts_with('v')) return WordClass::kVerb;
  return tag.starts_with('a') ? WordClass::kAdjective : WordClass::kOther;
}

// Takes eight bytes at a time, and so reads up to seven past the word, which is not empty.
[[gnu::always_inline]] inline FeatureKey word_key(std::string_view word, bool mask_digits,
                                                  WordClass word_class = WordClass::kOther) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  constexpr uint64_t kTops = 0x80 * kOnes;
  uint64_t hash = word.size();
  size_t characters = word.size();
  for (size_t place = 0; place < word.size(); place += 8) {
    const size_t beyond = 8 - std::min<size_t>(word.size() - place, 8);
    uint64_t bytes = load<uint64_t>(word.data() + place) & (UINT64_MAX >> (8 * beyond));
    const uint64_t continuations = (bytes & ~(bytes << 1) & kTops) >> 7;
    characters -= (continuations * kOnes) >> 56;
    if (mask_digits) {
      const uint64_t raised = bytes | kTops;  // So that no byte borrows from the next.
      const uint64_t digits =
          (raised - ('0' * kOnes)) & ~(raised - (('9' + 1) * kOnes)) & ~bytes & kTops;
      bytes &= ~((digits >> 7) * 0x0F);
    }
    hash = extend_hash(extend_hash(hash, 0), bytes);
  }
  return make_key(hash, FeatureKind::kWord, std::max<uint32_t>(characters, 1), word_class);
}

// Two classes for each doubling.
FeatureKey length_key(uint64_t characters) {
  return make_key(extend_hash(0, std::bit_width(characters * characters)), FeatureKind::kLength);
}

}  // namespace

std::string joined(Fields fields) {
  std::string text;
  for (const std::string_view& field : fields)
    (text += &field == fields.data() ? "" : "\n") += field;
  return text;
}

uint64_t hash_of(Fields fields) {
  uint64_t hash = 0;
  for (const std::string_view field : fields) {
    hash = XXH3_64bits_withSeed(field.data(), field.size(), hash);
  }
  return hash;
}

FeatureExtractor::FeatureExtractor(const TrainOptions& options)
    : all_features_(options.feature_set() == FeatureSet::kAll),
      undisguise_(options.undisguise && options.analysis.tokenizer == Tokenizer::kUnicode),
      analyser_(options.analysis) {
  if (options.selection == Selection::kMultifactor)
    dictionary_.emplace(options.analysis.dictionary);
  const bool words_are_terms = options.analysis.tokenizer == Tokenizer::kUnicode &&
                               options.analysis.stop_words.empty() && !analyser_.stems();
  if (words_are_terms && !dictionary_) splitter_.emplace(options.analysis);
}

void FeatureExtractor::extract(Fields fields, const Take& take) { read<false>(fields, take); }
void FeatureExtractor::locate(Fields fields, const Take& take) { read<true>(fields, take); }

void FeatureExtractor::report(Counters& counters) {
  counters.add(counter::kTokens, std::exchange(tokens_, 0));
  if (long_words_ != 0) counters.add(counter::kLongWords, std::exchange(long_words_, 0));
  analyser_.report(counters);
}

template <bool Locate>
void FeatureExtractor::read(Fields fields, const Take& take) {
  keys_.clear();
  sources_.clear();
  uint32_t offset = 0;
  uint64_t characters = 0;
  bool gave_part = false;
  for (std::string_view field : fields) {
    previous_word_ = 0;
    while (!field.empty()) {
      piece_ = first_piece(field);
      const auto size = static_cast<uint32_t>(piece_.size());
      if (undisguise_ || all_features_) {
        plain_.read(piece_, undisguise_);
        piece_ = plain_.text();
      }
      if (splitter_) {
        add_words<Locate>(offset);
      } else {
        add_terms<Locate>(offset);
      }
      if (all_features_ && characters < kCharactersInRuns) {
        add_characters<Locate>(offset, kCharactersInRuns - characters);
      }
      characters += plain_.glyphs().size();
      offset += size;
      field.remove_prefix(size);
      if (keys_.size() < kKeysInPart) continue;
      take(keys_);
      gave_part = true;
      keys_.clear();
      sources_.clear();
    }
    ++offset;
  }
  if (all_features_ && (gave_part || !keys_.empty())) {
    keys_.push_back(length_key(characters));
    if constexpr (Locate) sources_.push_back({});
  }
  take(keys_);
}

// Where each word is its own term, hashing it is cheaper than looking it up.
template <bool Locate>
void FeatureExtractor::add_words(uint32_t offset) {
  for (uint32_t place = 0; place < piece_.size();) {
    const Words split = splitter_->split(piece_, place);
    for (size_t index = 0; index < split.words.size(); ++index) {
      const std::string_view word = split.words[index].in(split.bytes);
      if (word.size() > Analyser::kLongestWord) [[unlikely]] {
        long_words_ += Locate ? 0 : 1;
        continue;
      }
      const ByteRange source = split.sources[index];
      add_word<Locate>(word_key(word, all_features_), offset,
                       {place + source.begin, place + source.end});
    }
    place = split.end;
  }
}

template <bool Locate>
void FeatureExtractor::add_terms(uint32_t offset) {
  if (analyser_.vocabulary().size() > kMostTermsKept) {
    analyser_.forget();
    term_keys_.clear();
  }
  if constexpr (Locate) {
    analyser_.for_tokens(piece_, [&](std::span<const Token> tokens) {
      term_keys_.resize(analyser_.vocabulary().size(), 0);
      for (const Token& token : tokens) {
        if (!token.stop) add_word<true>(term_key(token.term), offset, token.source);
      }
    });
  } else {
    analyser_.for_terms(piece_, [&](std::span<const TermId> terms) {
      term_keys_.resize(analyser_.vocabulary().size(), 0);
      for (const TermId term : terms) add_word<false>(term_key(term), 0, {});
    });
  }
}

template <bool Locate>
[[gnu::always_inline]] inline void FeatureExtractor::add_word(FeatureKey key, uint32_t offset,
                                                              ByteRange source) {
  keys_.push_back(key);
  if constexpr (Locate) {
    source = plain_.source_of(source);
    source = {offset + source.begin, offset + source.end};
    sources_.push_back(source);
  } else {
    ++tokens_;
  }
  if (!all_features_) return;
  if (previous_word_ != 0) {
    const uint64_t hash = extend_hash(extend_hash(0, previous_word_), key);
    keys_.push_back(
        make_key(hash, FeatureKind::kWordPair, length_of(previous_word_) + length_of(key)));
    if constexpr (Locate) sources_.push_back({previous_begin_, source.end});
  }
  previous_word_ = key;
  previous_begin_ = source.begin;
}

FeatureKey FeatureExtractor::term_key(TermId term) {
  FeatureKey& key = term_keys_[number(term)];
  if (key != 0) return key;
  const std::string_view word = analyser_.vocabulary()[term];
  const std::string padded = std::string(word) + std::string(sizeof(uint64_t), '\0');
  const WordClass word_class =
      dictionary_ ? class_of(dictionary_->describe(word).tag) : WordClass::kOther;
  return key = word_key({padded.data(), word.size()}, all_features_, word_class);
}

// Takes the first `count` glyphs, with a space at each end and no two together.
template <bool Locate>
void FeatureExtractor::add_characters(uint32_t offset, size_t count) {
  const auto glyphs = plain_.glyphs().first(std::min(count, plain_.glyphs().size()));
  line_.resize(glyphs.size() + 2);
  Glyph* last = line_.data();
  *last = {.folded = U' ', .kind = GlyphKind::kSpace};
  for (const Glyph glyph : glyphs) {
    if (glyph.folded != U' ' || last->folded != U' ') *++last = glyph;
  }
  if (last->folded != U' ') {
    last[1] = {.folded = U' ', .kind = GlyphKind::kSpace, .begin = last->end, .end = last->end};
    ++last;
  }
  FeatureKey* out = keys_.extend(kLongestRun * line_.size());
  for (const Glyph* first = line_.data(); first < last; ++first) {
    const auto add = [&](FeatureKey key, const Glyph& end) {
      *out++ = key;
      if constexpr (Locate) sources_.push_back({offset + first->begin, offset + end.end});
    };
    uint64_t hash = extend_hash(0, first->folded);
    bool alphabetic = is_alphabetic(*first);
    if (!alphabetic) {
      const bool symbol =
          first->kind == GlyphKind::kFiller || first->kind == GlyphKind::kPunctuation;
      add(make_key(hash, symbol ? FeatureKind::kSymbol : FeatureKind::kCharacters), *first);
    }
    bool han = first->kind == GlyphKind::kHan;
    for (uint32_t length = 2; length <= kLongestRun && first + length - 1 <= last; ++length) {
      const Glyph& next = first[length - 1];
      han |= next.kind == GlyphKind::kHan;
      if (han && length > kLongestHanRun) break;
      hash = extend_hash(hash, next.folded);
      alphabetic &= is_alphabetic(next);
      if (!alphabetic || length == kLongestRun)
        add(make_key(hash, FeatureKind::kCharacters, length), next);
    }
  }
  keys_.truncate(out);
}

}  // namespace thresher
