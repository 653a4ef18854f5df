// How work is shared out among mappers and reducers.
#include <gtest/gtest.h>

#include <algorithm>

#include "hadoop/key_sample.h"
#include "hadoop/splits.h"

namespace thresher {
namespace {

constexpr uint64_t kKeys = 50'000;

// Forty blocks, each with every key. Key 7 has `common` bytes in each, and the others have 10.
KeySample sample_with(size_t common) {
  KeySample sample;
  for (int batch = 0; batch < 40; ++batch) {
    BlockBuilder block({});
    for (uint64_t key = 0; key < kKeys; key += key < 8 ? 1 : 4) {
      block.payload().resize(block.payload().size() + (key == 7 ? common : 10), 0);
      block.add(number_key(key), 1);
    }
    KeySample part;
    part.add(std::move(block).finish());
    sample.add(part);
  }
  return sample;
}

TEST(KeySample, GivesEvenRanges) {
  const std::vector<std::string> boundaries = sample_with(10).boundaries(5);
  ASSERT_EQ(boundaries.size(), 4);
  for (size_t index = 0; index < boundaries.size(); ++index) {
    EXPECT_NEAR(key_number(boundaries[index]), (index + 1) * kKeys / 5.0, kKeys / 40.0);
  }
}

TEST(KeySample, LeavesTheReducerOfAVeryCommonKeyLittleElse) {
  const std::vector<std::string> boundaries = sample_with(kMiB).boundaries(3);
  ASSERT_EQ(boundaries.size(), 2);
  EXPECT_EQ(key_number(boundaries[0]), 8);
  EXPECT_NEAR(key_number(boundaries[1]), kKeys / 2.0, kKeys / 40.0);
}

TEST(Splits, PackSmallFilesAndCutLargeOnesInOrder) {
  std::vector<StoredFile> files(20'000, {"small", 100});
  files[10'000] = {"large", 1000 * kMiB};
  files[10'001] = {"whole", 1000 * kMiB};
  const std::vector<Split> splits =
      plan_splits(files, 256 * kMiB, [](const StoredFile& file) { return file.path == "large"; });
  EXPECT_EQ(splits.size(), 3 + 4 + 1 + 3);

  size_t next = 0;
  uint64_t offset = 0;
  for (const Split& split : splits) {
    EXPECT_EQ(split.unnumbered, offset != 0);
    for (const StoredFile& file : split.files) {
      ASSERT_EQ(file.path, files.at(next).path);
      ASSERT_EQ(file.begin, offset);
      offset = (offset + file.length()) % file.size;
      if (offset == 0) ++next;
    }
  }
  EXPECT_EQ(next, files.size());
}

}  // namespace
}  // namespace thresher
