#include "base/string_sorter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace thresher {
namespace {

TEST(StringSorter, EqualsAStableSortOnStringsWithLongCommonPrefixes) {
  std::mt19937 random(1);
  StringSorter sorter;
  for (const size_t count : {0, 1, 20, 3000}) {
    std::vector<std::string> strings(count);
    for (std::string& text : strings) {
      text.assign(random() % 3 == 0 ? random() % 14 : random() % 4 * 10, 'a');
      for (size_t left = random() % 4; left > 0; --left) text += "\0a\xFF"[random() % 3];
    }
    const std::vector<std::string_view> views(strings.begin(), strings.end());
    std::vector<uint32_t> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::sort(expected, {}, [&](uint32_t index) { return std::pair(views[index], index); });
    EXPECT_TRUE(std::ranges::equal(sorter.sort(views), expected)) << count;
    for (size_t place = 0; place < count; ++place) {
      ASSERT_EQ(sorter.firsts()[place],
                place == 0 || views[expected[place]] != views[expected[place - 1]]);
    }
  }
}

}  // namespace
}  // namespace thresher
