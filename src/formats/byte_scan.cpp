#include "formats/byte_scan.h"

#include <algorithm>
#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/byte_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thresher::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kBlock = 64;
using Tag = hn::CappedTag<uint8_t, kBlock>;

size_t count_byte_in(std::string_view text, char byte) {
  const Tag tag;
  const auto* const bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto wanted = hn::Set(tag, static_cast<uint8_t>(byte));
  size_t count = 0;
  size_t next = 0;
  for (; next + hn::Lanes(tag) <= text.size(); next += hn::Lanes(tag)) {
    count += hn::CountTrue(tag, hn::Eq(hn::LoadU(tag, bytes + next), wanted));
  }
  return count + static_cast<size_t>(std::ranges::count(text.substr(next), byte));
}

HWY_INLINE uint64_t bits_of(hn::Mask<Tag> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

void mark_byte_in(std::string_view text, char byte, uint64_t* marks) {
  const Tag tag;
  const auto* const bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto wanted = hn::Set(tag, static_cast<uint8_t>(byte));
  for (size_t base = 0; base < text.size(); base += kBlock) {
    uint64_t bits = 0;
    for (size_t next = 0; next < kBlock; next += hn::Lanes(tag)) {
      bits |= bits_of(hn::Eq(hn::LoadU(tag, bytes + base + next), wanted)) << next;
    }
    *marks++ = bits & (UINT64_MAX >> (kBlock - std::min(kBlock, text.size() - base)));
  }
}

HWY_INLINE JsonMarks mark_block(const char* block) {
  const Tag tag;
  JsonMarks marks{};
  for (size_t next = 0; next < kBlock; next += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(block) + next);
    const auto folded = hn::Or(bytes, hn::Set(tag, 0x20));  // Brackets become braces.
    const auto braces =
        hn::Or(hn::Eq(folded, hn::Set(tag, '{')), hn::Eq(folded, hn::Set(tag, '}')));
    marks.quotes |= bits_of(hn::Eq(bytes, hn::Set(tag, '"'))) << next;
    marks.backslashes |= bits_of(hn::Eq(bytes, hn::Set(tag, '\\'))) << next;
    marks.punctuation |= bits_of(hn::Or(braces, hn::Eq(bytes, hn::Set(tag, ',')))) << next;
  }
  return marks;
}

void mark_json_in(std::string_view text, JsonMarks* marks) {
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) *marks++ = mark_block(text.data());
  if (text.empty()) return;
  std::array<char, kBlock> rest{};
  std::ranges::copy(text, rest.begin());
  *marks = mark_block(rest.data());
}

}  // namespace
}  // namespace thresher::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thresher {

HWY_EXPORT(count_byte_in);
HWY_EXPORT(mark_byte_in);
HWY_EXPORT(mark_json_in);

size_t count_byte(std::string_view text, char byte) {
  return HWY_DYNAMIC_DISPATCH(count_byte_in)(text, byte);
}

size_t end_of_last(std::string_view text, char byte) {
  if (text.empty()) return 0;
  const auto* const last = static_cast<const char*>(memrchr(text.data(), byte, text.size()));
  return last == nullptr ? 0 : static_cast<size_t>(last - text.data()) + 1;
}

void mark_byte(std::string_view text, char byte, uint64_t* marks) {
  HWY_DYNAMIC_DISPATCH(mark_byte_in)(text, byte, marks);
}

void mark_json(std::string_view text, JsonMarks* marks) {
  HWY_DYNAMIC_DISPATCH(mark_json_in)(text, marks);
}

}  // namespace thresher
#endif
