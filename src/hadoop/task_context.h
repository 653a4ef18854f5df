#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "hadoop/gateway.h"
#include "hadoop/job_plan.h"

namespace thresher {

// What the process of a Hadoop task knows from its start.
struct TaskContext {
  Gateway& gateway;
  Side side;
  std::string kit;  // The folder of the shipped files.
  std::string job_folder;
  JobPlan plan;
  Split split;  // A mapper's.
  uint64_t part;

  // The copy of a file that the client shipped; any other path as it is.
  std::string shipped(const std::string& typed) const;
  // Tells Hadoop that the task is complete, and ends the process.
  [[noreturn]] void finish() const;

  // nullptr in any other process.
  static const TaskContext* current();
};

// The whole life of such a process, whose standard input and output are its gateway. It reports any
// failure there. `run_command` runs the plan's command, whose job then takes a TaskRunner.
[[noreturn]] void run_hadoop_task(std::string_view side, const std::string& kit,
                                  const std::function<void(const TaskContext&)>& run_command);

}  // namespace thresher
