#include "text/compiler/word_rules.h"

namespace thresher {

bool is_phrase(std::u32string_view word, const Entries& /*entries*/) {
  return word.find_first_of(U"#&+") != std::u32string_view::npos;
}

bool stands_alone(char32_t character, const Entries& entries) {
  const auto found = entries.find(std::u32string_view(&character, 1));
  return found != entries.end() && found->second.frequency > 50'000;
}

}  // namespace thresher
