// What Python's str and unicodedata do to a text, on UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace thresher::python {

bool is_ascii(std::string_view text);

// Whether ICU and a Python with that version of Unicode both know all of its characters. The
// functions below match Python's only then. The version must be the same in every call.
bool is_common_ground(std::string_view text, const std::string& unicode_version);

// str.isspace, which is also what \s matches.
bool is_python_space(char32_t character);

// str.lower.
void lower(std::string_view text, std::string& out);

// NFKD, without the combining characters or, with `ascii_only`, without all outside ASCII.
void strip_accents(std::string_view text, bool ascii_only, std::string& out);

}  // namespace thresher::python
