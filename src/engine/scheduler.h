// Runs one stage's tasks on several threads, within the memory that it is given, and passes their
// output on in order. Tasks block, for memory and for their turn, so these are plain threads rather
// than a work-stealing pool.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "engine/stage.h"

namespace thresher {

// What a thread reuses from task to task.
class Workspace {
 public:
  virtual ~Workspace() = default;
};

struct Work {
  // Gets an empty workspace the first time, and whenever memory was short.
  std::function<void(std::unique_ptr<Workspace>&, Task&)> run;
  // The memory that it may need, if that is more than a share.
  uint64_t need = 0;
  // The fraction of the stage that it stands for.
  double progress = 0;
};

struct Schedule {
  uint64_t stage;  // Orders the blocks of different stages.
  size_t workers;
  size_t share;   // The memory of each worker.
  size_t memory;  // Of all together. A task that needs more runs alone.
  std::span<Sink* const> outputs;
  // Called by one thread at a time. Work with nothing to run ends the stage.
  std::function<Work()> next;
  // Called by one thread at a time with the fraction done. Throws to stop the stage.
  std::function<void(double)> report;
};

// Rethrows the error of the first task that failed, once all threads have stopped.
StageResult run_tasks(const Schedule& schedule);

// If this thread is inside Schedule::next, waits for the stage's running tasks and frees their
// workspaces. Says whether that freed anything.
bool make_room_for_next_task();

}  // namespace thresher
