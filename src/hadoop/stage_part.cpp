#include "hadoop/stage_part.h"

#include <algorithm>
#include <mutex>

#include "hadoop/job_plan.h"

namespace thresher {
namespace {

// An origin is the part, the local task's number, and a serial number within that task.
constexpr unsigned kTaskBits = 22;
constexpr unsigned kSerialBits = 24;

struct Shared {
  const StagePart& part;
  std::mutex emitting;
};

class PartTask final : public Task {
 public:
  PartTask(Shared& shared, Task& local) : shared_(shared), local_(local) {
    if (local.number() >> kTaskBits != 0) {
      throw Error("one task has too much to do; raise --reducers, or cut the input's largest file");
    }
  }

  uint64_t number() const override { return (shared_.part.part << kTaskBits) | local_.number(); }
  Origin new_origin() override { return Origin{(number() << kSerialBits) | next_serial()}; }
  void emit(Shuffle& shuffle, Block block) override {
    if (block.entries == 0) return;
    const BlockOrder order{shared_.part.stage, number(), next_serial()};
    const std::scoped_lock lock(shared_.emitting);
    shared_.part.emit(number_of(shuffle), order, block);
  }

  size_t memory_share() const override { return local_.memory_share(); }
  Bytes& output(size_t index) override { return local_.output(index); }
  void offer_output() override { local_.offer_output(); }
  Counters& counters() override { return local_.counters(); }
  Bytes& shared() override { return local_.shared(); }

 private:
  // The low half of a local origin counts those that the task has made.
  uint64_t next_serial() { return static_cast<uint32_t>(local_.new_origin()); }

  Shared& shared_;
  Task& local_;
};

class PartMapper final : public Mapper {
 public:
  PartMapper(Shared& shared, std::unique_ptr<Mapper> mapper, bool refuse_places)
      : shared_(shared), mapper_(std::move(mapper)), refuse_places_(refuse_places) {}

  void map(Batch batch, Task& task) override {
    if (refuse_places_ && std::ranges::any_of(batch, &Record::id_is_place)) throw NumbersNeeded();
    PartTask placed(shared_, task);
    mapper_->map(batch, placed);
  }

 private:
  Shared& shared_;
  std::unique_ptr<Mapper> mapper_;
  bool refuse_places_;
};

class PartReducer final : public Reducer {
 public:
  PartReducer(Shared& shared, std::unique_ptr<Reducer> reducer)
      : shared_(shared), reducer_(std::move(reducer)) {}

  void reduce(Slice& slice, Task& task) override {
    PartTask placed(shared_, task);
    reducer_->reduce(slice, placed);
  }

 private:
  Shared& shared_;
  std::unique_ptr<Reducer> reducer_;
};

}  // namespace

StageResult StagePart::map(LocalRunner& runner, MapStage whole, bool unnumbered,
                           bool ids_matter) const {
  Shared shared{*this};
  whole.outputs = outputs;
  whole.make_mapper = [&, make = whole.make_mapper] {
    return std::make_unique<PartMapper>(shared, make(), unnumbered && ids_matter);
  };
  try {
    return runner.map(whole);
  } catch (const Error&) {
    if (unnumbered) throw NumbersNeeded();
    throw;
  }
}

StageResult StagePart::reduce(LocalRunner& runner, Shuffle& blocks, ReduceStage whole) const {
  Shared shared{*this};
  whole.outputs = outputs;
  whole.make_reducer = [&, make = whole.make_reducer] {
    return std::make_unique<PartReducer>(shared, make());
  };
  return runner.reduce(blocks, whole);
}

}  // namespace thresher
