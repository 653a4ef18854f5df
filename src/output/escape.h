// Appends text in a form that its reader will take as that text and nothing else.
#pragma once

#include <string_view>

#include "base/buffer.h"

namespace thresher {

// With tab, line ends and backslash as \t, \n, \r and \\.
void put_tsv_text(Bytes& out, std::string_view text);

// The same, and a line end.
inline void put_tsv_line(Bytes& out, std::string_view text) {
  put_tsv_text(out, text);
  out.push_back('\n');
}

// Quoted if need be, and after an apostrophe if a spreadsheet would run it as a formula.
void put_csv_text(Bytes& out, std::string_view text);

// With its quotes. A byte that is not UTF-8 becomes \udc80 to \udcff, as Python's surrogateescape
// has it.
void put_json_string(Bytes& out, std::string_view text);

// For a terminal: white space becomes spaces, and other controls and bytes that are not UTF-8
// U+FFFD.
void put_display_text(Bytes& out, std::string_view text);

}  // namespace thresher
