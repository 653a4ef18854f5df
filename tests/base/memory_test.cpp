#include "base/memory.h"

#include <gtest/gtest.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/units.h"

namespace thresher {
namespace {

TEST(Memory, ABufferKeepsItsContentsThroughEveryKindOfGrowth) {
  const size_t before = MemoryCharge::total();
  {
    Buffer<size_t> numbers;
    for (size_t number = 0; number < kMiB; ++number) numbers.push_back(number);
    for (size_t number = 0; number < kMiB; number += 997) ASSERT_EQ(numbers[number], number);
    EXPECT_GE(MemoryCharge::total() - before, 8 * kMiB);
  }
  EXPECT_EQ(MemoryCharge::total(), before);
}

TEST(Memory, ACeilingAsksForReliefBeforeItRefuses) {
  MemoryCharge cache;
  const MemoryCeiling ceiling(kMiB, [&cache] { return std::exchange(cache, {}).size() != 0; });
  cache.resize(kMiB);
  MemoryCharge wanted(kMiB);
  EXPECT_EQ(cache.size(), 0);
  EXPECT_THROW(wanted.resize(kMiB + 1), MemoryExceeded);
  EXPECT_EQ(wanted.size(), kMiB);
}

TEST(Memory, SizesAreReadAndWrittenInPowersOf1024) {
  EXPECT_EQ(parse_size("256M"), 256 * kMiB);
  EXPECT_EQ(parse_size("1.5 GiB"), 1536 * kMiB);
  EXPECT_EQ(parse_size("2gb"), 2 * kGiB);
  for (const char* bad : {"", "M", "-1M", "1X", "nanM", "1e30G"}) {
    EXPECT_THROW(parse_size(bad), Error) << bad;
  }
  EXPECT_EQ(format_size(kGiB + 1), "1.1G");
}

}  // namespace
}  // namespace thresher
