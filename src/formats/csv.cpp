#include "formats/csv.h"

#include <algorithm>

#include "formats/ascii.h"
#include "formats/byte_scan.h"

namespace thresher {
namespace {

constexpr size_t kNone = std::string_view::npos;

struct Quoted {
  size_t close = kNone;  // The first quote that is not doubled.
  size_t end = kNone;    // What follows it and any spaces: in a true cell, its end.
  bool has_doubled = false;
};

Quoted scan_quoted(std::string_view text, size_t open, CsvDialect dialect) {
  Quoted quoted;
  for (size_t next = open + 1; (quoted.close = text.find('"', next)) != kNone;) {
    next = quoted.close + 1;
    if (next < text.size() && text[next] == '"') {
      quoted.has_doubled = true;
      ++next;
      continue;
    }
    while (next < text.size() && text[next] != dialect.line_end &&
           (text[next] == ' ' || text[next] == '\r')) {
      ++next;
    }
    quoted.end = next;
    break;
  }
  return quoted;
}

bool separates(char byte, CsvDialect dialect) {
  return byte == dialect.delimiter || byte == dialect.line_end;
}

bool starts_cell(std::string_view text, size_t position, CsvDialect dialect) {
  while (position > 0 && text[position - 1] == ' ') --position;
  return position == 0 || separates(text[position - 1], dialect);
}

size_t find_or_end(std::string_view text, char byte, size_t start) {
  return std::min(text.find(byte, start), text.size());
}

}  // namespace

size_t end_of_last_row(std::string_view text, CsvDialect dialect) {
  size_t row_end = 0;
  for (size_t next = 0;;) {
    const size_t quote = dialect.quoting ? find_or_end(text, '"', next) : text.size();
    if (const size_t end = end_of_last(text.substr(next, quote - next), dialect.line_end);
        end > 0) {
      row_end = next + end;
    }
    if (quote == text.size()) return row_end;
    next = quote + 1;
    if (!starts_cell(text, quote, dialect)) continue;
    const size_t end = scan_quoted(text, quote, dialect).end;
    if (end >= text.size()) return row_end;
    if (separates(text[end], dialect)) next = end;
  }
}

void CsvRow::read(std::string_view& text, CsvDialect dialect) {
  cells_.clear();
  doubled_.clear();
  has_stray_quote_ = false;
  lines_ = 1;
  size_t line_end = find_or_end(text, dialect.line_end, 0);
  size_t end = 0;
  for (size_t begin = 0; cells_.empty() || end < line_end; begin = end + 1) {
    size_t open = begin;
    while (open < line_end && text[open] == ' ') ++open;
    if (dialect.quoting && open < line_end && text[open] == '"') {
      const Quoted quoted = scan_quoted(text, open, dialect);
      end = quoted.end;
      if (end == text.size() || (end != kNone && separates(text[end], dialect))) {
        if (quoted.has_doubled) doubled_.push_back(cells_.size());
        cells_.push_back(text.substr(open + 1, quoted.close - open - 1));
        if (end > line_end) {
          lines_ += count_byte(cells_.back(), dialect.line_end);
          line_end = find_or_end(text, dialect.line_end, end);
        }
        continue;
      }
      has_stray_quote_ = true;
    }
    end = find_or_end(text.substr(0, line_end), dialect.delimiter, begin);
    cells_.push_back(text.substr(begin, end - begin));
    while (end == line_end && cells_.back().ends_with('\r')) cells_.back().remove_suffix(1);
  }
  text_ = text.substr(0, line_end);
  while (text_.ends_with('\r')) text_.remove_suffix(1);
  text.remove_prefix(std::min(line_end + 1, text.size()));
  if (!doubled_.empty()) undouble_quotes();
}

void CsvRow::undouble_quotes() {
  undoubled_.resize(text_.size());
  char* out = undoubled_.data();
  for (const size_t index : doubled_) {
    char* const start = out;
    for (std::string_view rest = cells_[index]; !rest.empty();) {
      const size_t quote = find_or_end(rest, '"', 0);
      out += rest.copy(out, quote + 1);
      rest.remove_prefix(std::min(quote + 2, rest.size()));
    }
    cells_[index] = {start, out};
  }
}

bool CsvRow::is_blank() const {
  // Windows' `copy` ends the files that it joins with Ctrl-Z.
  if (cells_.size() == 1) return trimmed(text_).empty() || text_ == "\x1A";
  return std::ranges::all_of(cells_, [](std::string_view cell) { return trimmed(cell).empty(); });
}

}  // namespace thresher
