#include "base/framed_file.h"

#include <gtest/gtest.h>

#include <string>

#include "base/error.h"

namespace thresher {
namespace {

constexpr FileKind kKind = {"THRTESTS", 2, "sample"};

std::string framed(const FileKind& kind) {
  BytesSink sink;
  FrameWriter writer(sink, kind);
  writer.write("con");
  writer.write("tents");
  writer.finish();
  return std::string(sink.contents());
}

std::string complaint(const std::string& file) {
  try {
    open_frame(file, kKind, "path", Verify::kChecksum);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(FramedFile, GivesItsContentsAndVersionBack) {
  const std::string file = framed({kKind.magic, 1, ""});
  const Frame frame = open_frame(file, kKind, "path", Verify::kLength);
  EXPECT_EQ(frame.contents, "contents");
  EXPECT_EQ(frame.version, 1);
}

TEST(FramedFile, TellsForeignFromTooNew) {
  EXPECT_EQ(complaint(framed({"THROTHER", 2, ""})), "path: not a thresher sample");
  EXPECT_NE(complaint(framed({kKind.magic, 3, ""})).find("upgrade"), std::string::npos);
}

TEST(FramedFile, CallsEveryTruncationAndFlipDamage) {
  const std::string file = framed(kKind);
  for (size_t place = kKind.magic.size(); place < file.size(); ++place) {
    std::string flipped = file;
    flipped[place] ^= 4;
    EXPECT_NE(complaint(flipped).find("damaged"), std::string::npos) << place;
    EXPECT_NE(complaint(file.substr(0, place)).find("damaged"), std::string::npos) << place;
  }
}

}  // namespace
}  // namespace thresher
