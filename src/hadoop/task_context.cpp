#include "hadoop/task_context.h"

#include <algorithm>
#include <cstdlib>

#include "hadoop/block_transport.h"
#include "hadoop/packing.h"
#include "hadoop/task_report.h"

namespace thresher {
namespace {

const TaskContext* current_task = nullptr;

TaskContext meet(Gateway& gateway, Side side, const std::string& kit) {
  const auto [folder, part] = gateway.greeting();
  const auto plan = unarchived<JobPlan>(view(gateway.read_whole(folder + "/plan")));
  if (side == Side::kReduce) return {gateway, side, kit, folder, plan, {}, part};
  BytesSink bytes;
  copy_stream(gateway.pull(), bytes);
  const auto split = unarchived<Split>(bytes.contents());
  return {gateway, side, kit, folder, plan, split, split.part};
}

void leave_number(const TaskContext& task, uint64_t number) {
  task.gateway.write(task_file(kAccount, task.side, task.part), view(archived(number)));
}

void forward_blocks(const TaskContext& task) {
  ShuffleWriter shuffle(task.gateway, task.part, task.plan.reducers, task.plan.boundaries);
  const Split& split = task.split;
  for (size_t done = 0; done < split.files.size(); ++done) {
    task.gateway.report(static_cast<double>(done) / static_cast<double>(split.files.size()));
    StreamReader blocks = task.gateway.open(split.files[done].path);
    shuffle.forward(blocks);
  }
  task.gateway.count(counter::kShuffledBytes, shuffle.bytes_sent());
  leave_number(task, shuffle.bytes_sent());
}

}  // namespace

std::string TaskContext::shipped(const std::string& typed) const {
  const auto file = std::ranges::find(plan.files, typed, &ShippedFile::typed);
  return file == plan.files.end() ? typed : kit + '/' + file->name;
}

void TaskContext::finish() const {
  gateway.close_files();
  gateway.succeed();
  std::_Exit(0);
}

const TaskContext* TaskContext::current() { return current_task; }

void run_hadoop_task(std::string_view side, const std::string& kit,
                     const std::function<void(const TaskContext&)>& run_command) {
  Gateway gateway(File::standard_output(), File::standard_input(),
                  [] { return "the task's JVM is gone"; });
  try {
    const TaskContext task = meet(gateway, side == "map" ? Side::kMap : Side::kReduce, kit);
    current_task = &task;
    if (task.side == Side::kReduce || task.plan.work == MapWork::kStage) {
      run_command(task);
      throw Error("the command ended in a task before it came to that task's stage");
    }
    if (task.plan.work == MapWork::kForward) {
      forward_blocks(task);
    } else {
      leave_number(task, count_numbers(task.plan.input, gateway, task.split.files.at(0)));
    }
    task.finish();
  } catch (const NumbersNeeded& fault) {
    gateway.fail(static_cast<char>(Failure::kNumbersNeeded) + std::string(fault.what()));
  } catch (const std::exception& fault) {
    gateway.fail(static_cast<char>(Failure::kError) + std::string(fault.what()));
  }
  std::_Exit(1);
}

}  // namespace thresher
