#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hadoop/cluster_runner.h"

namespace thresher {

// The sizes of a command's tasks and containers.
struct JobSettings {
  // Throws Error for a setting that it needs and cannot read.
  explicit JobSettings(const ClusterOptions& options);

  uint64_t reducers_for(uint64_t bytes) const;

  std::vector<std::string> for_hadoop;  // Ours, and then the user's, which win.
  uint64_t split_size = 512 * kMiB;     // A JVM takes about as long to start as this to count.
  std::optional<uint64_t> reducers;
};

}  // namespace thresher
