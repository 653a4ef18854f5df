#include "formats/byte_scan.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace thresher {
namespace {

void expect_marks(const std::string& text) {
  std::vector<JsonMarks> marks((text.size() + 63) / 64);
  mark_json(text, marks.data());
  const std::string padded = text + std::string(63, '"');
  std::vector<uint64_t> quotes(marks.size());
  mark_byte({padded.data(), text.size()}, '"', quotes.data());
  for (size_t index = 0; index < 64 * marks.size(); ++index) {
    const char byte = index < text.size() ? text[index] : ' ';
    const auto is_set = [&](uint64_t bits) { return ((bits >> (index % 64)) & 1) != 0; };
    ASSERT_EQ(is_set(marks[index / 64].quotes), byte == '"');
    ASSERT_EQ(is_set(quotes[index / 64]), byte == '"');
    ASSERT_EQ(is_set(marks[index / 64].backslashes), byte == '\\');
    ASSERT_EQ(is_set(marks[index / 64].punctuation),
              std::string_view("{}[],").find(byte) != std::string_view::npos);
  }
}

TEST(ByteScan, EveryInstructionSetAgreesWithAPlainLoop) {
  std::mt19937 random(1);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (std::string text; text.size() < 300;) {
      EXPECT_EQ(count_byte(text, '\n'), std::ranges::count(text, '\n'));
      EXPECT_EQ(end_of_last(text, '\n'), text.rfind('\n') + 1);
      expect_marks(text);
      text += random() % 2 == 0 ? "\n\"\\{}[],"[random() % 8] : static_cast<char>(random());
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace thresher
