#pragma once

#include <memory>
#include <utility>

#include "formats/pool.h"

namespace thresher {

// Lends each request a Tool, such as a Searcher, which is not thread-safe and is worth keeping.
template <class Tool>
class ToolPool {
 public:
  ToolPool() { spare_.set_limit(kLargestInput); }

  // Calls `work` with a spare tool, or one made from `arguments`. A tool keeps the memory that it
  // has needed, so it is dropped if the size of input that `work` returns is large, or if it
  // throws.
  template <class Work, class... Arguments>
  void use(Work work, const Arguments&... arguments) {
    std::unique_ptr<Tool> tool = spare_.take();
    if (!tool) tool = std::make_unique<Tool>(arguments...);
    const size_t input = work(*tool);
    spare_.give(std::move(tool), input + 1);
  }

 private:
  static constexpr size_t kLargestInput = kMiB;

  Pool<std::unique_ptr<Tool>> spare_;
};

}  // namespace thresher
