#include "weights/tfidf_model.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "base/file.h"

namespace thresher {
namespace {

void open_model_of_analysis(uint32_t version) {
  File file = File::scratch(testing::TempDir());
  Bytes contents;
  put_model_header(contents, {.analysis = {.version = version}}, {});
  FrameWriter frame(file, kTfidfModelFile);
  frame.write(view(contents));
  frame.finish();
  const TfidfModel model(fmt::format("/proc/self/fd/{}", file.descriptor()));
}

TEST(TfidfModel, RefusesANewerAnalysis) {
  EXPECT_NO_THROW(open_model_of_analysis(kAnalysisVersion));
  EXPECT_THROW(open_model_of_analysis(kAnalysisVersion + 1), Error);
}

}  // namespace
}  // namespace thresher
