#include "text/python_words.h"

#include <unicode/uchar.h>

#include "text/utf8.h"

namespace thresher {
namespace {

constexpr char32_t kDottedCapitalI = U'İ';
constexpr char32_t kCapitalSigma = U'Σ';

bool is_word_character(char32_t character) {
  return character == '_' || (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_N_MASK)) != 0;
}

// Whether the nearest character that casing does not ignore is cased. `step` moves to the next one.
template <class Step>
bool meets_cased(std::string_view text, uint32_t place, size_t limit, Step step) {
  while (place != limit) {
    const auto character = static_cast<UChar32>(step(text, place));
    if (!u_hasBinaryProperty(character, UCHAR_CASE_IGNORABLE)) {
      return u_hasBinaryProperty(character, UCHAR_CASED) != 0;
    }
  }
  return false;
}

// Unicode's Final_Sigma condition, which looks past the word's own bounds.
bool ends_word(std::string_view text, ByteRange sigma) {
  return meets_cased(text, sigma.begin, 0, previous_character) &&
         !meets_cased(text, sigma.end, text.size(), next_character);
}

}  // namespace

void split_like_python(std::string_view text, ByteRange run, WordList& out) {
  size_t word_begin = out.bytes.size();
  uint32_t source_begin = run.begin;
  const auto end_word = [&](uint32_t source_end, uint32_t next_begin) {
    if (out.bytes.size() > word_begin) out.end_word(word_begin, {source_begin, source_end});
    word_begin = out.bytes.size();
    source_begin = next_begin;
  };
  for (uint32_t place = run.begin; place < run.end;) {
    const uint32_t begin = place;
    const char32_t character = next_character(text, place);
    if (!is_word_character(character)) {
      end_word(begin, place);
    } else if (character == kCapitalSigma && ends_word(text, {begin, place})) {
      out.append(U'ς');
    } else {
      out.append(static_cast<char32_t>(u_tolower(static_cast<UChar32>(character))));
      // It becomes i and a combining dot, which is not a word character.
      if (character == kDottedCapitalI) end_word(place, place);
    }
  }
  end_word(run.end, run.end);
}

}  // namespace thresher
