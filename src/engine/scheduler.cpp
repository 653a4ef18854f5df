#include "engine/scheduler.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/block_store.h"

namespace thresher {
namespace {

// A task whose turn it is writes in pieces that stay in the cache.
constexpr size_t kWriteSize = 256 * kKiB;
constexpr size_t kParkingRoom = 4 * kMiB;
constexpr uint64_t kNoTask = UINT64_MAX;

// Ends a task whose output will never be wanted, because an earlier one failed.
struct Abandoned : std::exception {};

using Outputs = std::vector<Bytes>;

size_t size_of(const Outputs& outputs) {
  size_t size = 0;
  for (const Bytes& output : outputs) size += output.size();
  return size;
}

struct Seat {
  std::unique_ptr<Workspace> workspace;
  Outputs outputs;
};

class Scheduler {
 public:
  explicit Scheduler(const Schedule& schedule) : schedule_(schedule) {}

  StageResult run();
  bool drain();

  const Schedule& schedule() const { return schedule_; }
  bool is_turn_of(uint64_t task) const { return turn_ == task; }
  void write_in_turn(uint64_t task, Outputs& outputs);

 private:
  void serve();
  bool take(Work& work, uint64_t& number, Seat& seat);
  bool park(uint64_t task, Outputs& outputs);
  void deliver(uint64_t task, Outputs& outputs);
  void release(const Work& work, Seat seat);
  void fail(uint64_t task);

  const Schedule& schedule_;

  std::mutex taking_;  // Held from asking for work until it is admitted.
  uint64_t taken_ = 0;
  bool exhausted_ = false;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Seat> idle_seats_;
  uint64_t promised_ = 0;  // The needs of the running tasks.
  std::atomic<uint64_t> turn_ = 0;
  std::map<uint64_t, Outputs> parked_;
  std::atomic<size_t> parked_size_ = 0;
  uint64_t failed_task_ = kNoTask;
  std::exception_ptr failure_;
  Counters counters_;
  std::map<uint64_t, Bytes> shared_;
  double progress_ = 0;
};

thread_local Scheduler* taking_for = nullptr;

class LocalTask final : public Task {
 public:
  LocalTask(Scheduler& scheduler, uint64_t number, Outputs& outputs)
      : scheduler_(scheduler), number_(number), outputs_(outputs) {}

  uint64_t number() const override { return number_; }
  size_t memory_share() const override { return scheduler_.schedule().share; }
  Origin new_origin() override { return Origin{(number_ << 32) | origins_++}; }
  void emit(Shuffle& shuffle, Block block) override {
    static_cast<LocalShuffle&>(shuffle).add({scheduler_.schedule().stage, number_, blocks_++},
                                            std::move(block));
  }
  Bytes& output(size_t index) override { return outputs_[index]; }
  Counters& counters() override { return counters_; }
  Bytes& shared() override { return shared_; }

  void offer_output() override {
    const size_t size = size_of(outputs_);
    if (size >= kWriteSize && (scheduler_.is_turn_of(number_) || size >= memory_share() / 3)) {
      scheduler_.write_in_turn(number_, outputs_);
    }
  }

 private:
  Scheduler& scheduler_;
  uint64_t number_;
  Outputs& outputs_;
  uint64_t origins_ = 0;
  uint64_t blocks_ = 0;
  Counters counters_;
  Bytes shared_;
};

StageResult Scheduler::run() {
  serve();
  // serve() has seen the end of the work, after which no thread is started.
  for (std::thread& thread : threads_) thread.join();
  if (failure_) std::rethrow_exception(failure_);
  idle_seats_.clear();
  StageResult result{.counters = std::move(counters_)};
  for (const auto& [task, bytes] : shared_) result.shared.append(bytes);
  return result;
}

void Scheduler::serve() {
  while (true) {
    Work work;
    uint64_t number = 0;
    Seat seat;
    if (!take(work, number, seat)) return;
    try {
      LocalTask task(*this, number, seat.outputs);
      work.run(seat.workspace, task);
      work.run = nullptr;
      deliver(number, seat.outputs);

      const std::scoped_lock lock(mutex_);
      counters_.add(task.counters());
      if (!task.shared().empty()) shared_.emplace(number, std::move(task.shared()));
      schedule_.report(progress_ += work.progress);
    } catch (...) {
      fail(number);
    }
    release(work, std::move(seat));
  }
}

bool Scheduler::take(Work& work, uint64_t& number, Seat& seat) {
  const std::scoped_lock taking(taking_);
  const auto stopped = [this] { return failed_task_ != kNoTask; };
  if (const std::scoped_lock lock(mutex_); stopped()) exhausted_ = true;
  if (exhausted_) return false;
  number = taken_++;
  taking_for = this;
  try {
    work = schedule_.next();
    // One more thread for each task, so that a small job starts few.
    if (work.run && threads_.size() + 1 < schedule_.workers) {
      threads_.emplace_back([this] { serve(); });
    }
  } catch (...) {
    fail(number);
  }
  taking_for = nullptr;

  work.need = std::max<uint64_t>(work.need, schedule_.share);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return !work.run || promised_ == 0 || promised_ + work.need <= schedule_.memory;
  });
  exhausted_ = !work.run || stopped();
  if (exhausted_) return false;
  promised_ += work.need;
  if (work.need > schedule_.share) idle_seats_.clear();
  if (!idle_seats_.empty()) {
    seat = std::move(idle_seats_.back());
    idle_seats_.pop_back();
  }
  seat.outputs.resize(schedule_.outputs.size());
  return true;
}

void Scheduler::release(const Work& work, Seat seat) {
  const bool grown = work.need > schedule_.share;
  if (grown) seat = {};
  const std::scoped_lock lock(mutex_);
  if (!grown) idle_seats_.push_back(std::move(seat));
  promised_ -= work.need;
  changed_.notify_all();
}

void Scheduler::fail(uint64_t task) {
  const std::scoped_lock lock(mutex_);
  if (task < failed_task_) {
    failed_task_ = task;
    failure_ = std::current_exception();
  }
  changed_.notify_all();
}

void Scheduler::write_in_turn(uint64_t task, Outputs& outputs) {
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn_ == task || failed_task_ < task; });
    if (turn_ != task) throw Abandoned();
  }
  for (size_t index = 0; index < outputs.size(); ++index) {
    if (!outputs[index].empty()) schedule_.outputs[index]->write(view(outputs[index]));
    outputs[index].clear();
  }
}

// Leaves a copy of a little output for whoever has the turn, so that its thread need not wait.
bool Scheduler::park(uint64_t task, Outputs& outputs) {
  const size_t size = size_of(outputs);
  if (is_turn_of(task) || parked_size_ + size > kParkingRoom) return false;
  Outputs copy(outputs.size());
  for (size_t index = 0; index < outputs.size(); ++index) copy[index].append(outputs[index]);
  const std::scoped_lock lock(mutex_);
  if (is_turn_of(task) || parked_size_ + size > kParkingRoom) return false;
  parked_.emplace(task, std::move(copy));
  parked_size_ += size;
  for (Bytes& output : outputs) output.clear();
  return true;
}

// Passes on the last output of a finished task, and then that of the tasks parked behind it.
void Scheduler::deliver(uint64_t task, Outputs& outputs) {
  if (park(task, outputs)) return;
  write_in_turn(task, outputs);
  while (true) {
    std::unique_lock lock(mutex_);
    auto next = parked_.extract(++turn_);
    if (next.empty()) break;
    parked_size_ -= size_of(next.mapped());
    lock.unlock();
    write_in_turn(next.key(), next.mapped());
  }
  changed_.notify_all();
}

bool Scheduler::drain() {
  std::unique_lock lock(mutex_);
  if (promised_ == 0 && idle_seats_.empty()) return false;
  changed_.wait(lock, [this] { return promised_ == 0; });
  idle_seats_.clear();
  return true;
}

}  // namespace

StageResult run_tasks(const Schedule& schedule) { return Scheduler(schedule).run(); }

bool make_room_for_next_task() { return taking_for != nullptr && taking_for->drain(); }

}  // namespace thresher
