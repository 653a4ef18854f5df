#include "base/memory.h"

#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <random>
#include <vector>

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

TEST(Memory, BuffersThatReuseFreedMemoryNeverOverlap) {
  const MemoryCeiling ceiling(40 * kMiB, [] { return false; });
  std::minstd_rand random(1);
  std::array<std::string, 6> expected;
  std::array<Bytes, 6> buffers;
  for (int step = 0; step < 400; ++step) {
    const size_t index = random() % buffers.size();
    ASSERT_TRUE(view(buffers[index]) == expected[index]) << step;
    if (random() % 2 == 0 || expected[index].size() > kMiB) {
      buffers[index] = {};
      expected[index].clear();
    }
    const std::string more(random() % (kMiB << 1 >> (random() % 6)), static_cast<char>(step));
    buffers[index].append(more);
    expected[index] += more;
  }
}

#ifndef THRESHER_SANITIZE
size_t resident_size() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * 4 * kKiB;
}

TEST(Memory, WhatIsFreedLeavesTheResidentSizeWhenItsRoomIsWanted) {
  for (const size_t piece : {32 * kKiB, 512 * kKiB}) {
    const size_t before = resident_size();
    {
      const MemoryCeiling ceiling(40 * kMiB, [] { return false; });
      std::vector<Bytes> pieces(32 * kMiB / piece);
      for (Bytes& bytes : pieces) bytes.assign(piece, 'x');
      pieces.erase(pieces.begin(), pieces.end() - 1);  // The last keeps the heap from shrinking.
      const Bytes whole(36 * kMiB, 'y');
      EXPECT_LE(resident_size(), before + (44 * kMiB)) << piece;
      EXPECT_EQ(whole.back(), 'y');
    }
    EXPECT_LE(resident_size(), before + (4 * kMiB)) << piece;
  }
}
#endif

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
