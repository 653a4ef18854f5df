#include "search/query_lexer.h"

#include <charconv>
#include <string>

#include "formats/ascii.h"
#include "output/escape.h"
#include "text/utf8.h"

namespace thresher {
namespace {

constexpr uint32_t kMostSlack = 1'000'000'000;

std::string point_at(std::string_view query, size_t offset, std::string_view cause) {
  constexpr int kContext = 36;  // Characters shown on each side.
  constexpr char32_t kFirstWide = 0x2E80;
  size_t number = 1;
  for (uint32_t place = 0; place < offset; next_character(query, place)) ++number;
  auto begin = static_cast<uint32_t>(offset);
  auto end = begin;
  size_t column = 0;
  for (int shown = 0; shown < kContext; ++shown) {
    if (begin > 0) column += previous_character(query, begin) >= kFirstWide ? 2 : 1;
    if (end < query.size()) next_character(query, end);
  }
  Bytes line;
  put_display_text(line, query.substr(begin, end - begin));
  return fmt::format("query, at character {}: {}\n  {}\n  {}^", number, cause, view(line),
                     std::string(column, ' '));
}

}  // namespace

QueryError::QueryError(std::string_view query, size_t offset, std::string_view cause)
    : Error(point_at(query, offset, cause)), offset_(offset) {}

// These two return the length of what they find, or zero.
size_t QueryLexer::space_at(size_t place) const {
  const char byte = query_[place];
  if (is_space(byte)) return 1;
  if (byte == '\xC2') return query_.substr(place).starts_with("\u00A0") ? 2 : 0;
  return byte == '\xE3' && query_.substr(place).starts_with("\u3000") ? 3 : 0;
}

size_t QueryLexer::quote_at(size_t place) const {
  if (query_[place] != '\xE2') return query_[place] == '"' ? 1 : 0;
  const std::string_view rest = query_.substr(place);
  return rest.starts_with("“") || rest.starts_with("”") || rest.starts_with("„") ? 3 : 0;
}

// Russian and Chinese quotation marks. Unless they come as a pair they are mere punctuation, as
// they are inside other quotes. Gives the closing mark, or nothing.
std::string_view QueryLexer::pair_at(size_t place) const {
  const std::string_view rest = query_.substr(place);
  if (rest.starts_with("«") && place < guillemets_end_) return "»";
  return rest.starts_with("「") && place < corners_end_ ? "」" : "";
}

Lexeme QueryLexer::next() {
  while (place_ < query_.size() && space_at(place_) != 0) place_ += space_at(place_);
  if (place_ == query_.size()) return {Lexeme::kEnd, place_};
  if (quote_at(place_) != 0 || !pair_at(place_).empty()) return phrase();
  const auto single = [this](Lexeme::Kind kind) {
    ++place_;
    return Lexeme{kind, place_ - 1, query_.substr(place_ - 1, 1)};
  };
  const char byte = query_[place_];
  if (byte == '(') return single(Lexeme::kOpen);
  if (byte == ')') return single(Lexeme::kClose);
  // Unless it touches what follows, it is punctuation.
  if ((byte == '+' || byte == '-') && place_ != mark_end_ && place_ + 1 < query_.size() &&
      space_at(place_ + 1) == 0 && query_[place_ + 1] != ')') {
    mark_end_ = place_ + 1;
    return single(byte == '+' ? Lexeme::kPlus : Lexeme::kMinus);
  }
  return words();
}

Lexeme QueryLexer::phrase() {
  Lexeme lexeme{Lexeme::kPhrase, place_};
  const std::string_view closer = pair_at(place_);
  const auto mark_size = [&] { return closer.empty() ? quote_at(place_) : closer.size(); };
  const size_t begin = place_ += mark_size();
  if (!closer.empty()) place_ = query_.find(closer, place_);
  while (place_ < query_.size() && mark_size() == 0) ++place_;
  if (place_ == query_.size()) {
    throw QueryError(query_, lexeme.offset, "this quote is not closed; close it or remove it");
  }
  lexeme.text = query_.substr(begin, place_ - begin);
  place_ += mark_size();
  if (!query_.substr(place_).starts_with('~')) return lexeme;
  const char* const end = query_.data() + query_.size();
  const auto [after, fault] = std::from_chars(query_.data() + place_ + 1, end, lexeme.slack);
  const auto next = static_cast<size_t>(after - query_.data());
  if (fault != std::errc() || lexeme.slack > kMostSlack ||
      (after != end && space_at(next) == 0 && *after != ')')) {
    throw QueryError(query_, place_, "~ needs a number of words after it, as in \"near by\"~3");
  }
  place_ = next;
  return lexeme;
}

Lexeme QueryLexer::words() {
  const size_t begin = place_;
  while (place_ < query_.size() && space_at(place_) == 0 && quote_at(place_) == 0 &&
         pair_at(place_).empty() && query_[place_] != '(' && query_[place_] != ')') {
    ++place_;
  }
  Lexeme lexeme{Lexeme::kWords, begin, query_.substr(begin, place_ - begin)};
  if (lexeme.text.starts_with('*')) {
    throw QueryError(query_, begin, "* can only end a word, as in prefix*");
  }
  lexeme.is_prefix = lexeme.text.ends_with('*');
  if (lexeme.is_prefix) {
    lexeme.text.remove_suffix(1);
  } else if (begin != mark_end_) {
    if (lexeme.text == "AND") lexeme.kind = Lexeme::kAnd;
    if (lexeme.text == "OR") lexeme.kind = Lexeme::kOr;
    if (lexeme.text == "NOT") lexeme.kind = Lexeme::kNot;
  }
  return lexeme;
}

}  // namespace thresher
