#pragma once

#include <memory>

#include "hadoop/cluster_runner.h"
#include "hadoop/task_context.h"

namespace thresher {

// The runner of a command inside a Hadoop task. It ends the process once it has run the task's part
// of its stage.
std::unique_ptr<ClusterRunner> make_task_runner(LocalRunner& local, const ClusterOptions& options,
                                                const TaskContext& task);

}  // namespace thresher
