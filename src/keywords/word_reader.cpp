#include "keywords/word_reader.h"

#include <algorithm>

#include "formats/ascii.h"

namespace thresher {
namespace {

constexpr auto kUnknownKind = static_cast<WordKind>(kWordKinds);

enum class Gap : uint8_t { kGlue, kSpace, kApostrophe, kLineEnd, kPause, kFullStop };

// By its first byte: a character of the scripts of South and East Asia.
bool is_caseless(char byte) { return static_cast<unsigned char>(byte) >= 0xE0; }

Gap classify_long_gap(std::string_view gap) {
  if (gap == "\u00A0") return Gap::kSpace;
  if (gap == "’") return Gap::kApostrophe;
  if (gap == "\u2010" || gap == "\u2011" || gap == "·") return Gap::kGlue;
  size_t spaces = 0;
  size_t line_ends = 0;
  bool full_stop = false;
  for (const char byte : gap) {
    spaces += static_cast<size_t>(byte == ' ' || byte == '\r');
    line_ends += static_cast<size_t>(byte == '\n');
    full_stop |= byte == '.' || byte == '!' || byte == '?' || byte == ':';
  }
  if (full_stop || line_ends > 1) return Gap::kFullStop;
  if (spaces + line_ends < gap.size()) return Gap::kPause;
  if (line_ends == 1) return Gap::kLineEnd;
  return spaces <= 2 ? Gap::kSpace : Gap::kPause;  // More part the columns of a table.
}

// The gap from `begin` to `end` of `text`, which has a word on either side.
Gap classify_gap(std::string_view text, uint32_t begin, uint32_t end) {
  if (end <= begin) return Gap::kSpace;
  if (end - begin > 1) return classify_long_gap(text.substr(begin, end - begin));
  const char byte = text[begin];
  if (byte == ' ') [[likely]] {
    return Gap::kSpace;
  }
  switch (byte) {
    case '-':
    case '_':
    case '&':
      return Gap::kGlue;
    case '.':  // "Node.js", but not a Chinese sentence's end.
      return is_ascii(text[begin - 1]) && is_ascii(text[end]) ? Gap::kGlue : Gap::kFullStop;
    case '\'':
      return Gap::kApostrophe;
    case '\n':
      return Gap::kLineEnd;
    default:
      return Gap::kPause;
  }
}

// Whether a Latin or Russian capital begins at `place`.
bool is_capital(std::string_view word, size_t place) {
  if (place >= word.size()) return false;
  const char byte = word[place];
  if (byte != '\xD0') return byte >= 'A' && byte <= 'Z';
  return place + 1 < word.size() && static_cast<unsigned char>(word[place + 1]) < 0xB0;
}

Capitals capitals_of(std::string_view word) {
  if (is_capital(word, word.starts_with('\xD0') ? 2 : 1)) return Capitals::kInner;
  return is_capital(word, 0) ? Capitals::kInitial : Capitals::kNone;
}

}  // namespace

// Where reading stands in one field.
struct WordReader::Scan {
  std::string_view text;
  uint32_t offset;   // Of the field in its document.
  uint32_t end = 0;  // Of the last token; zero before the first.
  // What a space would give the next word: kSpace, unless the last token was the stop word below.
  Link next_link = Link::kSpace;
  Token stop_word{};
  Link stop_word_link = Link::kPunctuation;
  bool singular = false;  // The current phrase began with "a" or the like.

  Word word(TermId term, ByteRange source, WordKind kind, Link link, Capitals capitals) const {
    const auto size = static_cast<uint16_t>(std::min<uint32_t>(source.size(), UINT16_MAX));
    return Word{.term = number(term),
                .begin = offset + source.begin,
                .size = size,
                .kind = kind,
                .link = link,
                .capitals = capitals};
  }
};

WordReader::WordReader(const AnalysisOptions& options)
    : analyser_(options), dictionary_(options.dictionary) {}

bool WordReader::trim(size_t memory) {
  constexpr size_t kBytesPerWord = 96;
  if (analyser_.vocabulary().size() <= memory / kBytesPerWord) return false;
  analyser_.forget();
  kinds_.clear();
  return true;
}

[[gnu::always_inline]] inline WordKind WordReader::kind_of_token(const Token& token) {
  WordKind& known = kinds_[number(token.word)];
  if (known == kUnknownKind) [[unlikely]] {
    const std::string_view word = analyser_.vocabulary()[token.word];
    known = token.stop ? kind_after(word) : kind_of(word, dictionary_);
  }
  return known;
}

[[gnu::always_inline]] inline void WordReader::add_stop_word(const Token& token, Link link,
                                                             Scan& scan, Buffer<Word>& words) {
  const WordKind expected = kind_of_token(token);
  scan.singular = expected == WordKind::kNoun;
  if (link == Link::kGlue) {
    words.push_back(
        scan.word(token.word, token.source, WordKind::kParticle, link, Capitals::kNone));
    return;
  }
  // In "checks the tickets", the word before the determiner has an object.
  const bool determiner = expected == WordKind::kNoun || expected == WordKind::kPlural;
  if (determiner && link == Link::kSpace && words.back().capitals == Capitals::kNone) {
    words.back().kind = WordKind::kVerb;
  }
  scan.next_link = expected == WordKind::kVerb ? Link::kVerbCue : Link::kStopWord;
  scan.stop_word = token;
  scan.stop_word_link = link;
}

[[gnu::always_inline]] inline void WordReader::add(const Token& token, Scan& scan,
                                                   Buffer<Word>& words) {
  const Gap gap =
      scan.end == 0 ? Gap::kFullStop : classify_gap(scan.text, scan.end, token.source.begin);
  scan.end = token.source.end;
  if (token.stop && gap == Gap::kApostrophe) return;  // "Moore's law" is a phrase of two words.

  Link link = gap <= Gap::kLineEnd ? scan.next_link : Link::kPunctuation;
  if (gap == Gap::kGlue || gap == Gap::kApostrophe) [[unlikely]] {
    if (scan.next_link != Link::kSpace) {
      words.push_back(scan.word(scan.stop_word.word, scan.stop_word.source, WordKind::kParticle,
                                scan.stop_word_link, Capitals::kNone));
    }
    link = Link::kGlue;
  }
  scan.next_link = Link::kSpace;
  if (token.stop) {
    add_stop_word(token, link, scan, words);
    return;
  }

  Capitals capitals = capitals_of(token.source.in(scan.text.data()));
  // Only a small letter shows that a line goes on with the sentence of the line before.
  const bool new_line = gap == Gap::kLineEnd &&
                        (capitals != Capitals::kNone || is_caseless(scan.text[token.source.begin]));
  if (new_line) link = Link::kPunctuation;
  if ((new_line || gap == Gap::kFullStop) && capitals == Capitals::kInitial) {
    capitals = Capitals::kNone;
  }
  // In "a battery leaks", what looks like a plural cannot be one.
  WordKind kind = kind_of_token(token);
  scan.singular &= link != Link::kPunctuation;
  if (scan.singular && kind == WordKind::kPlural && link == Link::kSpace &&
      words.back().kind == WordKind::kNoun) {
    kind = WordKind::kVerb;
  }
  words.push_back(scan.word(token.term, token.source, kind, link, capitals));
}

void WordReader::read(std::span<const std::string_view> fields, Buffer<Word>& words,
                      Buffer<TermId>* forms) {
  uint32_t offset = 0;
  for (const std::string_view field : fields) {
    Scan scan{.text = field, .offset = offset};
    analyser_.for_tokens(field, [&](std::span<const Token> tokens) {
      kinds_.resize(analyser_.vocabulary().size(), kUnknownKind);
      for (const Token& token : tokens) {
        add(token, scan, words);
        // A particle that comes in with the token gets its id too, which nothing reads.
        if (forms != nullptr) forms->resize(words.size(), token.word);
      }
    });
    offset += static_cast<uint32_t>(field.size());
  }
}

}  // namespace thresher
