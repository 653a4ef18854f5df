#include <gtest/gtest.h>

#include <string>

#include "input/decode_space.h"
#include "input/read_all.h"

namespace thresher {
namespace {

// A buffer is used again, so anything may follow the last record of a file.
TEST(JsonRecord, IsRefusedWhenCutShortWhateverFollowsInMemory) {
  const ScratchFolder folder;
  ReadContext context({.paths = {folder.write("cut.jsonl", "")}}, {});
  const InputFile file{.path = "cut.jsonl", .format = InputFormat::kJsonLines};
  for (const std::string record :
       {R"({"text":"tea","a":[{})", R"({"text":"tea","a":[[{})", R"({"text":"tea","a":{"b":{})",
        R"(["tea",["jam"])", R"(["tea",[["jam"])"}) {
    for (const char next : std::string_view(",]}[{\":1 ")) {
      const std::string memory = record + std::string(StreamReader::kPadding, next);
      DecodeSpace space(context);
      EXPECT_THROW(
          space.json.add(std::string_view(memory).substr(0, record.size()), file, 1, space), Error)
          << memory;
    }
  }
}

}  // namespace
}  // namespace thresher
