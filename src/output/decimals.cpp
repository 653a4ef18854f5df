#include "output/decimals.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "base/encoding.h"

namespace thresher {
namespace {

constexpr uint32_t kScale = 100'000'000;

// The digits of a number below kScale as eight bytes from 0 to 9, the first digit lowest. Each step
// halves every lane, dividing by a multiplication and a shift.
uint64_t spread_digits(uint32_t number) {
  const uint64_t fours = (number / 10'000) | (uint64_t{number % 10'000} << 32);
  const uint64_t hundreds = ((fours * 10'486) >> 20) & 0x0000007F'0000007F;
  const uint64_t twos = hundreds | ((fours - (100 * hundreds)) << 16);
  const uint64_t tens = ((twos * 103) >> 10) & 0x000F'000F'000F'000F;
  return tens | ((twos - (10 * tens)) << 8);
}

}  // namespace

void put_decimal(Bytes& out, uint64_t value) {
  constexpr size_t kLongest = 20;
  char* const room = out.extend(kLongest);
  out.truncate(std::to_chars(room, room + kLongest, value).ptr);
}

std::string_view EightDecimals::format(double value) {
  char* const begin = digits_.data();
  // The product is off by less than 2e-7, so away from a tie it rounds as the exact value does.
  const double scaled = (value * kScale) + 0.5;
  if (value < 9) {
    const auto rounded = static_cast<uint32_t>(scaled);
    if (std::abs(scaled - rounded - 0.5) < 0.5 - 1e-6) {
      const uint64_t decimals = spread_digits(rounded % kScale);
      begin[0] = static_cast<char>('0' + (rounded / kScale));
      begin[1] = '.';
      store(begin + 2, decimals + 0x30303030'30303030);
      return {begin, decimals == 0 ? 1 : 10 - static_cast<size_t>(std::countl_zero(decimals) / 8)};
    }
  }
  const char* end =
      std::to_chars(begin, begin + digits_.size(), value, std::chars_format::fixed, 8).ptr;
  while (end[-1] == '0') --end;
  return {begin, end[-1] == '.' ? end - 1 : end};
}

}  // namespace thresher
