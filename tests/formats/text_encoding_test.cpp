#include "formats/text_encoding.h"

#include <gtest/gtest.h>

namespace thresher {
namespace {

std::string convert(const std::string& encoding, std::string_view bytes, size_t step) {
  Transcoder transcoder(encoding);
  Bytes out;
  for (size_t start = 0; start < bytes.size(); start += step) {
    transcoder.convert(bytes.substr(start, step), false, out);
  }
  transcoder.convert({}, true, out);
  return std::string(view(out));
}

TEST(Transcoder, KeepsCharactersThatAreSplitBetweenCallsOrBuffers) {
  // The single letter puts every surrogate pair across an even boundary.
  std::string utf16("a\0", 2);
  std::string utf8 = "a";
  for (int count = 0; count < 9000; ++count) {
    utf16 += "\x3C\xD8\x75\xDF";
    utf8 += "🍵";
  }
  for (const size_t step : {1, 3, 4097, 100'000}) EXPECT_EQ(convert("utf-16le", utf16, step), utf8);
}

TEST(Transcoder, MarksAFaultAndGoesOn) {
  EXPECT_EQ(convert("gb18030", "\xB2\xE8\xFF\n\xB2\xE8\xB2", 100), "茶\xFF\n茶\xFF");
}

}  // namespace
}  // namespace thresher
