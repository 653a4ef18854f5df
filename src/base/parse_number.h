#pragma once

#include <charconv>
#include <string_view>

namespace thresher {

// Whether all of `text` is a number that fits `number`, which then has it. An integer may have a
// base.
template <class Number, class... Base>
bool parse_number(std::string_view text, Number& number, Base... base) {
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), number, base...);
  return fault == std::errc() && end == text.end();
}

}  // namespace thresher
