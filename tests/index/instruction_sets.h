#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace thresher {

template <class Test>
void on_every_instruction_set(Test test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace thresher
