#pragma once

#include <string_view>

#include "text/word_list.h"

namespace thresher {

// Appends what Python's \w+ finds in `run` of `text.lower()`, as scikit-learn splits a text.
void split_like_python(std::string_view text, ByteRange run, WordList& out);

}  // namespace thresher
