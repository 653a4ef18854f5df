#pragma once

#include <string_view>

#include "base/buffer.h"

namespace thresher {

// Appends the text of a JSON string, given what stands between its quotes, which cannot end in a
// lone backslash. 64 readable bytes must follow it. Half a surrogate pair, which text cut off in
// JavaScript or Java often ends in, becomes U+FFFD. Throws BadRecord for a wrong escape.
//
// simdjson's own function refuses such halves, writes only to its own buffer, and starts its search
// again after every escape, which prose has once a line.
void append_unescaped(std::string_view escaped, Bytes& out);

}  // namespace thresher
