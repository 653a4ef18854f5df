#pragma once

#include <memory>

#include "hadoop/cluster_runner.h"

namespace thresher {

// The runner of the command that the user started. `local` runs what the job does by itself.
std::unique_ptr<ClusterRunner> make_client_runner(LocalRunner& local, ClusterOptions options);

}  // namespace thresher
