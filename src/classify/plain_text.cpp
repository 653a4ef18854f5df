#include "classify/plain_text.h"

#include <unicode/uscript.h>

#include <array>
#include <atomic>
#include <bit>
#include <string>

#include "classify/look_alikes.h"
#include "text/characters.h"
#include "text/utf8.h"

namespace thresher {
namespace {

constexpr uint32_t bit(GlyphKind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr uint32_t kLetters =
    bit(GlyphKind::kLatin) | bit(GlyphKind::kCyrillic) | bit(GlyphKind::kOtherLetter);
constexpr uint32_t kGaps = bit(GlyphKind::kSpace) | bit(GlyphKind::kFiller);

bool is_letter(const Glyph& glyph) { return (bit(glyph.kind) & kLetters) != 0; }
bool is_gap(const Glyph& glyph) { return (bit(glyph.kind) & kGaps) != 0; }
bool is_among(char32_t character, std::u32string_view characters) {
  return characters.find(character) != std::u32string_view::npos;
}

Glyph glyph_of(GlyphKind kind, char32_t folded) { return {.folded = folded, .kind = kind}; }

Glyph classify_separator(char32_t character) {
  const std::u32string cluster = fold_cluster({&character, 1});
  const char32_t folded = cluster.size() == 1 ? cluster[0] : character;
  if (is_among(folded, U"\n\r")) return glyph_of(GlyphKind::kPunctuation, U' ');
  if (folded <= U' ') return glyph_of(GlyphKind::kSpace, U' ');
  const bool punctuation = is_among(folded, U",!?:;\"'()[]{}<>。、…—“”‘’《》〈〉「」『』【】〔〕");
  return glyph_of(punctuation ? GlyphKind::kPunctuation : GlyphKind::kFiller, folded);
}

[[gnu::noinline]] Glyph classify(char32_t character) {
  if (const char32_t letter = undressed(character); letter != 0) {
    return glyph_of(GlyphKind::kDressed, letter);
  }
  const Character known = describe(character);
  const bool strikes_or_underlines = character >= 0x332 && character <= 0x338;
  if (known.kind == CharacterKind::kInvisible || strikes_or_underlines) {
    return glyph_of(GlyphKind::kInvisible, character);
  }
  if (known.kind == CharacterKind::kSeparator) return classify_separator(character);
  const char32_t folded = known.folded != 0 ? known.folded : character;
  if (known.kind == CharacterKind::kHan) return glyph_of(GlyphKind::kHan, folded);
  if (folded >= U'0' && folded <= U'9') return glyph_of(GlyphKind::kDigit, U'0');
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(static_cast<UChar32>(folded), &status);
  if (script == USCRIPT_LATIN) return glyph_of(GlyphKind::kLatin, folded);
  return glyph_of(script == USCRIPT_CYRILLIC ? GlyphKind::kCyrillic : GlyphKind::kOtherLetter,
                  folded);
}

// The first halves of glyphs, filled in as characters are met.
std::array<std::atomic<uint32_t>, 0x110000> known_glyphs;

// Whether the one symbol between two runs of letters breaks a word, rather than parts two.
bool breaks_word(char32_t symbol, size_t before, size_t after) {
  constexpr size_t kFragment = 2;
  if (is_among(symbol, U"-_")) return std::min(before, after) <= kFragment;
  if (is_among(symbol, U"./\\+=&@#%$")) return std::max(before, after) <= kFragment;
  return true;
}

// Marks the gaps inside words as invisible, and says whether there were any.
class GapFinder {
 public:
  explicit GapFinder(std::span<Glyph> glyphs) : glyphs_(glyphs) {}

  bool mark() {
    for (size_t begin = 1; begin + 1 < glyphs_.size(); ++begin) {
      if (!is_gap(glyphs_[begin])) continue;
      size_t end = begin + 1;
      while (end < glyphs_.size() && is_gap(glyphs_[end])) ++end;
      if (end < glyphs_.size() && is_inside_word(begin, end)) {
        for (; begin < end; ++begin) glyphs_[begin].kind = GlyphKind::kInvisible;
        found_ = true;
      }
      begin = end;
    }
    return found_;
  }

 private:
  static constexpr size_t kWidestGap = 3;

  bool letter_at(size_t index) const { return index < glyphs_.size() && is_letter(glyphs_[index]); }
  // Indices before the start wrap around, and so are past the end.
  bool in_word(size_t index) const {
    return letter_at(index) || (index < glyphs_.size() &&
                                (glyphs_[index].folded == U'\'' || glyphs_[index].folded == U'’' ||
                                 glyphs_[index].folded == U'0'));
  }
  bool is_lone_letter(size_t index) const {
    return letter_at(index) && !in_word(index - 1) && !in_word(index + 1);
  }
  bool spaces_out(size_t gap) const {
    return is_lone_letter(gap - 1) && is_lone_letter(gap + 1) && glyphs_[gap].folded == U' ';
  }
  // Counts up to three, which is all that matters.
  size_t letters_from(size_t index, size_t step) const {
    size_t count = 0;
    for (; count < 3 && letter_at(index); index += step) ++count;
    return count;
  }

  bool is_inside_word(size_t begin, size_t end) const {
    if (glyphs_[begin - 1].kind == GlyphKind::kHan) {
      return glyphs_[end].kind == GlyphKind::kHan && end - begin <= kWidestGap;
    }
    if (end - begin != 1) return false;
    if (glyphs_[begin].kind == GlyphKind::kSpace) {
      return spaces_out(begin) && (spaces_out(begin - 2) || spaces_out(begin + 2));
    }
    return letter_at(begin - 1) && letter_at(end) &&
           breaks_word(glyphs_[begin].folded, letters_from(begin - 1, SIZE_MAX),
                       letters_from(end, 1));
  }

  std::span<Glyph> glyphs_;
  bool found_ = false;
};

}  // namespace

void PlainText::read(std::string_view text, bool undisguise) {
  text_ = text;
  changed_ = false;
  const uint32_t kinds = decode();
  if (!undisguise) return;
  const bool dressed = (kinds & bit(GlyphKind::kDressed)) != 0;
  if (dressed || (kinds & bit(GlyphKind::kInvisible)) != 0) drop_invisible();
  if ((kinds & kGaps) != 0) join_broken_words();
  if (dressed || std::popcount(kinds & kLetters) > 1) mend_mixed_words();
  if (changed_) spell();
}

// Returns a bit for each kind of glyph that it met.
uint32_t PlainText::decode() {
  const std::string_view text = text_;
  glyphs_.resize(text.size());
  Glyph* out = glyphs_.data();
  uint32_t kinds = 0;
  for (uint32_t place = 0; place < text.size();) {
    const uint64_t begin = place;
    const char32_t character = next_character(text, place);
    uint32_t half = known_glyphs[character].load(std::memory_order_relaxed);
    if (half == 0) [[unlikely]] {
      half = static_cast<uint32_t>(std::bit_cast<uint64_t>(classify(character)));
      known_glyphs[character].store(half, std::memory_order_relaxed);
    }
    const auto glyph = std::bit_cast<Glyph>(half | (begin << 32) | (uint64_t{place} << 48));
    kinds |= bit(glyph.kind);
    *out++ = glyph;
  }
  glyphs_.truncate(out);
  return kinds;
}

// Also undresses letters.
void PlainText::drop_invisible() {
  Glyph* kept = glyphs_.data();
  for (Glyph glyph : glyphs_) {
    if (glyph.kind == GlyphKind::kDressed) {
      glyph.kind = GlyphKind::kLatin;
      glyph.replaced = true;
    }
    if (glyph.kind != GlyphKind::kInvisible) *kept++ = glyph;
  }
  glyphs_.truncate(kept);
  changed_ = true;
}

void PlainText::join_broken_words() {
  if (GapFinder(glyphs_).mark()) drop_invisible();
}

void PlainText::mend_mixed_words() {
  for (size_t begin = 0; begin < glyphs_.size(); ++begin) {
    uint32_t kinds = 0;
    size_t end = begin;
    for (; end < glyphs_.size() && is_letter(glyphs_[end]); ++end) kinds |= bit(glyphs_[end].kind);
    if ((kinds & bit(GlyphKind::kLatin)) != 0 && kinds != bit(GlyphKind::kLatin)) {
      mend({glyphs_.data() + begin, end - begin});
    }
    begin = end;
  }
}

// A word becomes Latin or Cyrillic if all its letters can; if both, whichever most of them are.
void PlainText::mend(std::span<Glyph> word) {
  const auto twin = [this](const Glyph& glyph, GlyphKind alphabet) -> char32_t {
    if (glyph.kind == alphabet) return glyph.folded;
    uint32_t place = glyph.begin;
    const char32_t written = next_character(text_, place);
    return alphabet == GlyphKind::kLatin ? latin_twin(written) : cyrillic_twin(written);
  };
  const auto votes = [&](GlyphKind alphabet) {
    size_t count = 0;
    for (const Glyph& glyph : word) {
      if (twin(glyph, alphabet) == 0) return size_t{0};
      count += static_cast<size_t>(glyph.kind == alphabet);
    }
    return count;
  };
  const size_t latin = votes(GlyphKind::kLatin);
  const size_t cyrillic = votes(GlyphKind::kCyrillic);
  if (latin + cyrillic == 0) return;
  const GlyphKind alphabet = latin >= cyrillic ? GlyphKind::kLatin : GlyphKind::kCyrillic;
  for (Glyph& glyph : word) {
    if (glyph.kind != alphabet)
      glyph = {twin(glyph, alphabet), true, alphabet, glyph.begin, glyph.end};
  }
  changed_ = true;
}

void PlainText::spell() {
  spelling_.resize(2 * text_.size());  // An ASCII letter may become a Cyrillic one.
  owners_.resize(spelling_.size());
  auto* const out = reinterpret_cast<uint8_t*>(spelling_.data());
  size_t size = 0;
  for (size_t index = 0; index < glyphs_.size(); ++index) {
    const Glyph glyph = glyphs_[index];
    size_t owned = size;
    if (glyph.replaced) {
      U8_APPEND_UNSAFE(out, size, glyph.folded);
    } else {
      for (size_t place = glyph.begin; place < glyph.end; ++place) out[size++] = text_[place];
    }
    while (owned < size) owners_[owned++] = static_cast<uint16_t>(index);
  }
  text_ = {spelling_.data(), size};
}

ByteRange PlainText::source_of(ByteRange range) const {
  if (!changed_) return range;
  return {glyphs_[owners_[range.begin]].begin, glyphs_[owners_[range.end - 1]].end};
}

}  // namespace thresher
