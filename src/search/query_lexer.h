#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace thresher {

// A malformed query. The message shows the query, with a mark under the place.
class QueryError : public Error {
 public:
  QueryError(std::string_view query, size_t offset, std::string_view cause);
  // In bytes.
  size_t offset() const { return offset_; }

 private:
  size_t offset_;
};

struct Lexeme {
  enum Kind : uint8_t { kEnd, kWords, kPhrase, kOpen, kClose, kPlus, kMinus, kAnd, kOr, kNot };

  Kind kind = kEnd;
  size_t offset = 0;
  std::string_view text;  // Without a phrase's quotes or a prefix's star.
  uint32_t slack = 0;
  bool is_prefix = false;
};

// Cuts a query into its operators and texts. Throws QueryError.
class QueryLexer {
 public:
  explicit QueryLexer(std::string_view query) : query_(query) {}

  Lexeme next();

 private:
  size_t space_at(size_t place) const;
  size_t quote_at(size_t place) const;
  std::string_view pair_at(size_t place) const;
  Lexeme phrase();
  Lexeme words();

  std::string_view query_;
  // Just after the start of the last closing mark of each kind; zero without one.
  size_t guillemets_end_ = query_.rfind("»") + 1;
  size_t corners_end_ = query_.rfind("」") + 1;
  size_t place_ = 0;
  size_t mark_end_ = SIZE_MAX;  // Of the latest + or -.
};

}  // namespace thresher
