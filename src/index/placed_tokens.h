// The tokens that take a position, in the one way that the index, queries and highlights share.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "text/analyser.h"

namespace thresher {

// Whether a folded word starts with a Han character.
bool starts_with_han(std::string_view word);
// False for a text that cannot hold one.
bool may_hold_han(std::string_view text);

// Copies `tokens` of `text` to `out`, with a stop word kClauseBreak wherever a clause ends between
// two Han characters. Without it, a word would be found across a full stop.
void mark_clauses(std::string_view text, std::span<const Token> tokens,
                  std::optional<Token>& previous, Vocabulary& vocabulary, Buffer<Token>& out);

// Analyser::for_tokens, with those breaks.
template <class Visit>
void for_placed_tokens(Analyser& analyser, std::string_view text, Buffer<Token>& room,
                       Visit visit) {
  const bool has_clauses = may_hold_han(text);
  std::optional<Token> previous;
  analyser.for_tokens(text, [&](std::span<const Token> tokens) {
    if (has_clauses) {
      mark_clauses(text, tokens, previous, analyser.vocabulary(), room);
      tokens = room;
    }
    visit(tokens);
  });
}

}  // namespace thresher
