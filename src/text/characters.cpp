#include "text/characters.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "base/error.h"
#include "text/chinese_data.h"

namespace thresher {
namespace {

const icu::Normalizer2& normalizer() {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const instance = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status)) throw Error("ICU cannot fold text: {}", u_errorName(status));
  return *instance;
}

bool in_categories(char32_t character, uint32_t mask) {
  return (U_GET_GC_MASK(character) & mask) != 0;
}

bool is_word_character(char32_t character) {
  return in_categories(character, U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK);
}

bool is_stress_mark(char32_t character) { return character == 0x300 || character == 0x301; }

bool is_cyrillic_vowel(char32_t character) {
  const auto lower = static_cast<char32_t>(u_tolower(static_cast<UChar32>(character)));
  return std::u32string_view(U"аеёиоуыэюяєії").find(lower) != std::u32string_view::npos;
}

// Radicals that text taken from PDF has in place of the characters they look like, each followed by
// its character. NFKC covers the Kangxi radicals, but not these.
constexpr std::u32string_view kRadicals =
    U"⺠民⻄西⻅见⻆角⻉贝⻋车⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞"
    U"⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻬齐⻮齿⻰龙⻳龟";

// The folds that are ours rather than Unicode's. ѐ and ѝ are stressed vowels in one character.
char32_t fold_further(char32_t character) {
  if (character == U'ё' || character == U'ѐ') return U'е';
  if (character == U'ѝ') return U'и';
  if (character < kRadicals[0]) return character;
  if (const size_t place = kRadicals.find(character); place != std::u32string_view::npos) {
    return kRadicals[place | 1];
  }
  const std::span<const Simplification> table = chinese_data().simplifications;
  const auto found = std::ranges::lower_bound(table, character, {}, &Simplification::traditional);
  return found != table.end() && found->traditional == character ? found->simplified : character;
}

Character classify(char32_t character) {
  const std::u32string folded = fold_cluster({&character, 1});
  if (folded.empty()) return {CharacterKind::kInvisible, 0};
  // Circled letters and Kangxi radicals are symbols that stand for one letter.
  const bool stands_for_letter = folded.size() == 1 && in_categories(folded[0], U_GC_L_MASK);
  if (!is_word_character(character) && !stands_for_letter) return {CharacterKind::kSeparator, 0};
  if (!normalizer().hasBoundaryBefore(static_cast<UChar32>(character))) {
    return {CharacterKind::kAttaching, 0};
  }
  if (folded.size() > 1) return {CharacterKind::kExpanding, 0};
  return {folded_kind(folded[0]), folded[0]};
}

}  // namespace

std::u32string fold_cluster(std::u32string_view cluster) {
  bool drop_stress = false;
  icu::UnicodeString text;
  for (const char32_t character : cluster) {
    if (in_categories(character, U_GC_L_MASK)) drop_stress = is_cyrillic_vowel(character);
    if (!drop_stress || !is_stress_mark(character)) text.append(static_cast<UChar32>(character));
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString normal = normalizer().normalize(text, status);
  std::u32string folded;
  for (int32_t index = 0; index < normal.length(); index = normal.moveIndex32(index, 1)) {
    folded += fold_further(static_cast<char32_t>(normal.char32At(index)));
  }
  return folded;
}

CharacterKind folded_kind(char32_t character) {
  if (!is_word_character(character)) return CharacterKind::kSeparator;
  const auto code = static_cast<UChar32>(character);
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(code, &status);
  if (script == USCRIPT_HAN) return CharacterKind::kHan;
  constexpr std::array kUnspaced = {USCRIPT_THAI, USCRIPT_LAO, USCRIPT_KHMER, USCRIPT_MYANMAR};
  // The long-vowel and voicing marks belong to both kana, and have no script of their own.
  const bool kana = uscript_hasScript(code, USCRIPT_HIRAGANA) != 0 ||
                    uscript_hasScript(code, USCRIPT_KATAKANA) != 0;
  return kana || std::ranges::count(kUnspaced, script) != 0 ? CharacterKind::kUnspaced
                                                            : CharacterKind::kLetter;
}

bool is_latin(char32_t character) {
  return uscript_hasScript(static_cast<UChar32>(character), USCRIPT_LATIN) != 0;
}

namespace detail {

// Not constinit: it has more elements than Clang will evaluate.
std::array<std::atomic<uint32_t>, 0x110000> known_characters;

Character look_up(char32_t character) {
  const Character result = classify(character);
  known_characters[character].store(std::bit_cast<uint32_t>(result), std::memory_order_relaxed);
  return result;
}

}  // namespace detail
}  // namespace thresher
