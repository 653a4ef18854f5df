#include "text/unspaced_cutter.h"

#include <unicode/brkiter.h>

#include "base/error.h"

namespace thresher {

struct UnspacedCutter::Breaker {
  std::unique_ptr<icu::BreakIterator> iterator;
};

UnspacedCutter::UnspacedCutter() = default;

UnspacedCutter::~UnspacedCutter() = default;

void UnspacedCutter::cut(std::span<const Character> text, Buffer<uint32_t>& ends) {
  if (!breaker_) {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::BreakIterator> iterator(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    if (U_FAILURE(status)) throw Error("ICU cannot cut words: {}", u_errorName(status));
    breaker_ = std::make_unique<Breaker>(Breaker{std::move(iterator)});
  }
  constexpr size_t kIcuBytesPerCharacter = 32;
  const MemoryCharge charge(text.size() * kIcuBytesPerCharacter);
  icu::UnicodeString units;
  for (const Character character : text) units.append(static_cast<UChar32>(character.folded));
  icu::BreakIterator& iterator = *breaker_->iterator;
  iterator.setText(units);
  uint32_t characters = 0;
  for (int32_t begin = 0, end = 0; (end = iterator.next()) != icu::BreakIterator::DONE;
       begin = end) {
    characters += static_cast<uint32_t>(units.countChar32(begin, end - begin));
    ends.push_back(characters);
  }
}

}  // namespace thresher
