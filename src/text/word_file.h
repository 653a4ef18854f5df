#pragma once

#include <string>
#include <string_view>

namespace thresher {

// The text of a file of stop words or dictionary words, as UTF-8 without a byte-order mark. Throws
// Error if it is not text in UTF-8 or in what its mark says, or is over the limit of 16 MiB.
std::string read_word_file(const std::string& path);

// Takes the first field off `text`, where any white space separates them. Empty if there is none.
std::string_view take_field(std::string_view& text);

}  // namespace thresher
