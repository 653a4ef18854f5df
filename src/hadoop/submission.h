#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "hadoop/gateway.h"
#include "hadoop/job_plan.h"

namespace thresher {

// One MapReduce job.
struct Submission {
  std::string name;
  std::string folder;  // New, on the cluster.
  const JobPlan& plan;
  std::span<const Split> splits;
  std::string journal;                                     // A file on this machine.
  std::function<void(std::string_view, double)> progress;  // As in RunOptions.

  // Returns the job's id when it has succeeded. Otherwise throws the error of a task: as soon as
  // two of its attempts agree on it, or else when Hadoop gives up. The job may then still run.
  std::string run(Gateway& gateway) const;
};

}  // namespace thresher
