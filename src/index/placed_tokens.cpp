#include "index/placed_tokens.h"

#include "index/dictionary.h"
#include "text/characters.h"
#include "text/utf8.h"

namespace thresher {
namespace {

// In UTF-8, every character that is or folds to a Han one starts with this byte or a greater.
constexpr uint8_t kLeastHanLead = 0xE2;

bool ends_clause(std::string_view text) {
  constexpr std::u32string_view kMarks = U"，。！？；：、,.!?;:";
  for (uint32_t place = 0; place < text.size();) {
    if (kMarks.find(next_character(text, place)) != std::u32string_view::npos) return true;
  }
  return false;
}

}  // namespace

bool starts_with_han(std::string_view word) {
  uint32_t place = 0;
  return word.size() >= 3 && describe(next_character(word, place)).kind == CharacterKind::kHan;
}

bool may_hold_han(std::string_view text) {
  uint8_t greatest = 0;
  for (const char byte : text) greatest = std::max(greatest, static_cast<uint8_t>(byte));
  return greatest >= kLeastHanLead;
}

void mark_clauses(std::string_view text, std::span<const Token> tokens,
                  std::optional<Token>& previous, Vocabulary& vocabulary, Buffer<Token>& out) {
  out.resize(2 * tokens.size());
  Token* next = out.data();
  const Token* before = previous ? &*previous : nullptr;
  for (const Token& token : tokens) {
    if (static_cast<uint8_t>(text[token.source.begin]) >= kLeastHanLead && before != nullptr) {
      const ByteRange between{before->source.end, token.source.begin};
      if (between.begin < between.end && ends_clause(between.in(text.data())) &&
          starts_with_han(vocabulary[token.term]) && starts_with_han(vocabulary[before->term])) {
        const TermId mark = vocabulary.intern(kClauseBreak);
        *next++ = {.term = mark, .word = mark, .source = between, .stop = true};
      }
    }
    *next++ = token;
    before = &token;
  }
  out.truncate(next);
  if (!tokens.empty()) previous = tokens.back();
}

}  // namespace thresher
