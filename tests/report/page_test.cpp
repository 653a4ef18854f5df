#include "report/page.h"

#include <gtest/gtest.h>

#include <string>

#include "base/error.h"
#include "output/json_writer.h"
#include "report/web_files.h"

namespace thresher {
namespace {

TEST(Page, TextCannotLeaveItsElement) {
  Bytes json;
  JsonWriter(json)
      .begin_object()
      .key("a")
      .begin_array()
      .text("</script><!--")
      .real(0.5)
      .end_array()
      .end_object();
  BytesSink out;
  write_page(out, {.title = "</title>&lt;"}, view(json));
  const std::string page(out.contents());
  EXPECT_NE(page.find(R"(>{"a":["\u003c/script>\u003c!--",0.5]}</script>)"), std::string::npos);
  EXPECT_NE(page.find("<title>&#60;/title>&#38;lt;</title>"), std::string::npos);
}

TEST(Page, AnUnknownFileIsAnError) {
  BytesSink out;
  EXPECT_THROW(write_page(out, {.files = {"missing.js"}}, "0"), Error);
}

TEST(WebFiles, CanStandInlineAndNeverParseMarkup) {
  ASSERT_FALSE(web_files().empty());
  for (const WebFile& file : web_files()) {
    if (file.name.ends_with(".html")) continue;
    for (const char* banned : {"</script", "</style", "<!--", "\r", "innerHTML", "outerHTML",
                               "insertAdjacentHTML", "document.write"}) {
      EXPECT_EQ(file.contents.find(banned), std::string_view::npos) << file.name << ": " << banned;
    }
  }
}

}  // namespace
}  // namespace thresher
