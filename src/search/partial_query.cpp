#include "search/partial_query.h"

#include <unicode/uchar.h>

#include "search/query_lexer.h"
#include "text/utf8.h"

namespace thresher {

std::string with_last_word_open(std::string_view query) {
  QueryLexer lexer(query);
  Lexeme last;
  for (Lexeme next = lexer.next(); next.kind != Lexeme::kEnd; next = lexer.next()) last = next;
  std::string text(query);
  if (last.kind != Lexeme::kWords) return text;
  auto end = static_cast<uint32_t>(query.size());
  if (u_isalnum(static_cast<UChar32>(previous_character(query, end)))) text += '*';
  return text;
}

}  // namespace thresher
