#include "classify/cross_validation.h"

#include "classify/feature_extractor.h"
#include "classify/training.h"

namespace thresher {
namespace {

// Small enough that a slice of any size holds several.
constexpr size_t kKeptAtOnce = 64 * kKiB;

// Keeps each message: its hash, its id and label as strings, and its fields.
class Keeper final : public Mapper {
 public:
  explicit Keeper(Shuffle& messages) : messages_(messages) {}

  void map(Batch batch, Task& task) override {
    BlockBuilder block(task.new_origin());
    Bytes& out = block.payload();
    size_t entry_begin = 0;
    for (const Record& record : batch) {
      put_fixed(out, hash_of(record.fields));
      put_string(out, record.id);
      put_string(out, record.label);
      put_varint(out, record.fields.size());
      for (const std::string_view field : record.fields) put_string(out, field);
      if (out.size() - entry_begin < kKeptAtOnce && &record != &batch.back()) continue;
      block.add(origin_key(task.new_origin()), 0);
      entry_begin = out.size();
    }
    task.emit(messages_, std::move(block).finish());
  }

 private:
  Shuffle& messages_;
};

struct Fold {
  uint32_t number;
  uint32_t of;
  bool inside;  // Else all the other folds.
};

// Gives a mapper the kept messages of a fold, a slice to a batch.
class Replayer final : public Reducer {
 public:
  Replayer(const MapStage& stage, const Fold& fold) : mapper_(stage.make_mapper()), fold_(fold) {}

  void reduce(Slice& slice, Task& task) override {
    bytes_.clear();
    for (const Group& group : slice.groups()) bytes_.append(slice.payload(group.parts[0]));
    records_.clear();
    fields_.clear();
    ends_.clear();
    for (ByteReader in(view(bytes_)); !in.empty();) {
      const bool inside = in.fixed<uint64_t>() % fold_.of == fold_.number;
      const Record record{.id = in.string(), .label = in.string()};
      const size_t first_field = fields_.size();
      for (uint64_t left = in.varint(); left > 0; --left) fields_.push_back(in.string());
      if (inside == fold_.inside) {
        records_.push_back(record);
        ends_.push_back(fields_.size());
      } else {
        fields_.resize(first_field);
      }
    }
    for (size_t index = 0, begin = 0; index < records_.size(); begin = ends_[index++]) {
      records_[index].fields = {fields_.data() + begin, ends_[index] - begin};
    }
    mapper_->map(records_, task);
  }

 private:
  std::unique_ptr<Mapper> mapper_;
  Fold fold_;
  Bytes bytes_;
  Buffer<Record> records_;
  Buffer<std::string_view> fields_;
  Buffer<size_t> ends_;  // Of each record's fields.
};

// A runner whose input is some of the kept messages.
class FoldRunner final : public Runner {
 public:
  FoldRunner(Runner& runner, Shuffle& messages, Fold fold)
      : runner_(runner), messages_(messages), fold_(fold) {}

  StageResult map(const MapStage& stage) override {
    return runner_.reduce(messages_, {.name = stage.name,
                                      .make_reducer = maker<Replayer>(stage, fold_),
                                      .outputs = stage.outputs,
                                      .expansion = stage.expansion});
  }
  std::unique_ptr<Shuffle> make_shuffle() override { return runner_.make_shuffle(); }
  StageResult reduce(Shuffle& shuffle, const ReduceStage& stage) override {
    return runner_.reduce(shuffle, stage);
  }
  StageResult for_each(std::string_view name, uint64_t count,
                       const std::function<void(Task&)>& work,
                       std::span<Sink* const> outputs) override {
    return runner_.for_each(name, count, work, outputs);
  }
  size_t free_memory() const override { return runner_.free_memory(); }
  Counters& totals() override { return totals_; }

 private:
  Runner& runner_;
  Shuffle& messages_;
  Fold fold_;
  Counters totals_;  // Of one fold's model, and so not the job's.
};

Classifier train_without(Runner& runner, Shuffle& messages, Fold fold,
                         const TrainOptions& options) {
  FoldRunner others(runner, messages, fold);
  try {
    return Classifier(train_classifier(others, options));
  } catch (const MemoryExceeded&) {
    throw;
  } catch (const Error& error) {
    throw Error("without fold {} of {}: {}", fold.number + 1, fold.of, error.what());
  }
}

}  // namespace

Evaluation cross_validate(Runner& runner, uint32_t folds, const TrainOptions& training,
                          const EvaluationOptions& options) {
  if (folds < 2) throw Error("--folds: the least is 2");
  training.validate();
  const std::unique_ptr<Shuffle> messages = runner.make_shuffle();
  runner.map({.name = "reading", .make_mapper = maker<Keeper>(*messages)});
  Evaluation evaluation{.folds = folds};
  for (uint32_t fold = 0; fold < folds; ++fold) {
    const Classifier classifier = train_without(runner, *messages, {fold, folds, false}, training);
    FoldRunner held_out(runner, *messages, {fold, folds, true});
    evaluate(held_out, classifier, options, evaluation);
  }
  return evaluation;
}

}  // namespace thresher
