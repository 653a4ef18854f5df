#include "output/decimals.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>

namespace thresher {
namespace {

TEST(EightDecimals, RoundsTiesToEvenAndDropsZeros) {
  EightDecimals decimals;
  EXPECT_EQ(decimals.format(0), "0");
  EXPECT_EQ(decimals.format(0.5), "0.5");
  EXPECT_EQ(decimals.format(1.0 / 512), "0.00195312");
  EXPECT_EQ(decimals.format(3.0 / 512), "0.00585938");
  EXPECT_EQ(decimals.format(1e-9), "0");
  EXPECT_EQ(decimals.format(8.999999999), "9");
  EXPECT_EQ(decimals.format(1200), "1200");
}

TEST(EightDecimals, EqualsExactFormattingBesideTies) {
  std::mt19937 random(1);
  EightDecimals decimals;
  for (int round = 0; round < 20'000; ++round) {
    const double tie = (static_cast<double>(random() >> (random() % 32)) + 0.5) / 1e8;
    for (const double value :
         {tie, std::nextafter(tie, 0.0), std::nextafter(tie, 99.0), tie * 1.1}) {
      std::string exact = fmt::format("{:.8f}", value);
      exact.erase(exact.find_last_not_of('0') + 1);
      if (exact.back() == '.') exact.pop_back();
      ASSERT_EQ(decimals.format(value), exact);
    }
  }
}

}  // namespace
}  // namespace thresher
