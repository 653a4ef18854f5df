#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"

namespace thresher {

void put_decimal(Bytes& out, uint64_t value);

// Writes a number as Java's DecimalFormat("###.########") does: at most eight decimals, ties to
// even, no trailing zeros and no exponent.
class EightDecimals {
 public:
  // `value` is finite and not negative. The result is valid until the next call.
  std::string_view format(double value);

 private:
  std::array<char, 320> digits_{};
};

}  // namespace thresher
