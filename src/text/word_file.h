#pragma once

#include <string>

namespace thresher {

// The text of a file of stop words or dictionary words, as UTF-8 without a byte-order mark. Throws
// Error if it is not text in UTF-8 or in what its mark says, or is over the limit of 16 MiB.
std::string read_word_file(const std::string& path);

}  // namespace thresher
