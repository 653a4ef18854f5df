#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"

namespace thresher {

// White space is collapsed as a browser does it, and each block of the body is on its own line.
struct HtmlText {
  Bytes title;
  Bytes body;
};

// What a reader of the page sees. Throws BadRecord if its elements nest deeper than kMaxNesting.
HtmlText visible_text(std::string_view html);

// The encoding that a <meta> element near the start names, if ICU knows it; otherwise empty.
std::string declared_encoding(std::string_view html);

}  // namespace thresher
