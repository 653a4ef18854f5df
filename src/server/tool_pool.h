#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "formats/pool.h"

namespace thresher {

// Lends each request a Tool, such as a Searcher, which is not thread-safe and is worth keeping.
template <class Tool>
class ToolPool {
 public:
  ToolPool() { spare_.set_limit(kLargestInput); }

  // Calls `work` with a spare tool, or one made from `arguments`. A tool keeps the memory that it
  // has needed, so `work` may return the size of its input. The tool is dropped if that is large,
  // or if `work` throws.
  template <class Work, class... Arguments>
  void use(Work work, const Arguments&... arguments) {
    std::unique_ptr<Tool> tool = spare_.take();
    if (!tool) tool = std::make_unique<Tool>(arguments...);
    size_t input = 0;
    if constexpr (std::is_void_v<decltype(work(*tool))>) {
      work(*tool);
    } else {
      input = work(*tool);
    }
    spare_.give(std::move(tool), input + 1);
  }

 private:
  static constexpr size_t kLargestInput = kMiB;

  Pool<std::unique_ptr<Tool>> spare_;
};

}  // namespace thresher
