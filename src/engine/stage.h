// The stage contract. A job is a function that asks a Runner for a map stage and then for reduce
// stages, and the runner decides where their tasks run. So that it may be anywhere:
//
// - A task's work depends only on its input, the job's options and the results of earlier stages.
//   A Mapper or Reducer may keep caches and scratch memory between tasks, and nothing else.
// - A task's only effects are those on its Task.
// - A job's result must not depend on how records fall into batches or keys into slices.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/counters.h"
#include "base/sink.h"
#include "engine/block.h"
#include "engine/slice.h"
#include "input/batch.h"

namespace thresher {

// Blocks on their way from tasks to a later stage, which gets their entries grouped by key.
class Shuffle {
 public:
  virtual ~Shuffle() = default;
};

class Task {
 public:
  virtual ~Task() = default;

  // Rises in input order in a map stage, and in key order in a reduce stage; only for_each counts
  // from zero without gaps.
  virtual uint64_t number() const = 0;
  // The bytes that this task and its Mapper or Reducer may hold. Caches should keep to a quarter.
  virtual size_t memory_share() const = 0;

  // A fresh name for something that this task makes. Within a stage, origins sort in task order and
  // then in the order they were made.
  virtual Origin new_origin() = 0;
  virtual void emit(Shuffle& shuffle, Block block) = 0;

  // Bytes appended here reach the stage's output of that index, in task order.
  virtual Bytes& output(size_t index) = 0;
  // Lets the outputs drain. Call it between rows, at least every megabyte or so; it is cheap.
  virtual void offer_output() = 0;

  virtual Counters& counters() = 0;
  // Bytes appended here return to the job, in StageResult::shared. Keep them small.
  virtual Bytes& shared() = 0;
};

// One thread uses a Mapper or Reducer at a time. The runner makes and drops them as it likes.
class Mapper {
 public:
  virtual ~Mapper() = default;
  virtual void map(Batch batch, Task& task) = 0;
};

class Reducer {
 public:
  virtual ~Reducer() = default;
  virtual void reduce(Slice& slice, Task& task) = 0;
};

// A stage's output on which later stages depend, so that a cluster takes it to their tasks too.
class Findings : public Sink {};

struct MapStage {
  std::string_view name;  // For the progress bar: "counting".
  std::function<std::unique_ptr<Mapper>()> make_mapper;
  std::vector<Sink*> outputs;
  // Sizes the batches: the memory that a mapper needs for a byte of the worst records, which is
  // text where no word repeats. The runner leaves room for half as much again.
  size_t expansion = 24;
  // Promises that the next stage reduces this shuffle, and no other stage does. A cluster then runs
  // the two as one job.
  Shuffle* feeds = nullptr;
};

struct ReduceStage {
  std::string_view name;
  std::function<std::unique_ptr<Reducer>()> make_reducer;
  std::vector<Sink*> outputs;
  // Sizes the slices: the memory that a reducer needs for a byte of keys and payloads, those bytes
  // included.
  size_t expansion = 4;
  // The most that the outputs will hold in memory, if that is known. The stage leaves them room.
  size_t output_memory = 0;
};

struct StageResult {
  // A map stage adds the documents, bytes and skipped counters by itself.
  Counters counters;
  // What the tasks shared, end to end in task order.
  Bytes shared;
};

class Runner {
 public:
  virtual ~Runner() = default;

  // Drop a shuffle as soon as it is done with, and before the runner.
  virtual std::unique_ptr<Shuffle> make_shuffle() = 0;

  // Runs over the job's input, which can be read once.
  virtual StageResult map(const MapStage& stage) = 0;
  // Runs over `shuffle`, to which nothing may be emitted afterwards. It may be reduced again, and
  // with the same expansion gives the same slices.
  virtual StageResult reduce(Shuffle& shuffle, const ReduceStage& stage) = 0;
  // Runs `count` tasks in the job's own process: for a finish over what the job holds in memory.
  // These may also write to the job's data, each to its own part.
  virtual StageResult for_each(std::string_view name, uint64_t count,
                               const std::function<void(Task&)>& work,
                               std::span<Sink* const> outputs) = 0;

  // The memory that the job itself could still take, were every shuffle spilled.
  virtual size_t free_memory() const = 0;
  // The sums of all stages' counters so far. A job adds its own results here.
  virtual Counters& totals() = 0;
};

// For a stage's make_mapper or make_reducer: constructs a Worker from references to `arguments`.
template <class Worker, class... Arguments>
auto maker(Arguments&... arguments) {
  return [&arguments...] { return std::make_unique<Worker>(arguments...); };
}

}  // namespace thresher
