#include "pairs/basket_stages.h"

#include "base/string_sorter.h"
#include "formats/faults.h"
#include "pairs/basket_builder.h"

namespace thresher {
namespace {

constexpr std::string_view kItemRows = "item_rows";

// A builder, and the consumer of what it builds.
class BasketFeed {
 public:
  BasketFeed(const BasketOptions& options, const BasketStage& stage)
      : builder(options, stage.keep_ids), consumer_(stage.make_consumer()) {}

  void pass_on(Task& task) {
    if (builder.size() == 0) return;
    task.counters().add(counter::kOrders, builder.size());
    consumer_->take(builder.baskets(), task);
    builder.clear();
    task.offer_output();
  }

  BasketBuilder builder;

 private:
  std::unique_ptr<BasketConsumer> consumer_;
};

class BasketMapper final : public Mapper {
 public:
  BasketMapper(const BasketOptions& options, const BasketStage& stage, Shuffle& rows)
      : options_(options), rows_(rows), feed_(options, stage) {}

  void map(Batch batch, Task& task) override {
    orders_.clear();
    runs_.clear();
    for (const Record& record : batch) {
      const RecordKind kind = kind_of(record, options_);
      if (kind == RecordKind::kBasket) add_basket(record, task);
      if (kind == RecordKind::kRow) add_row(record);
      if (kind == RecordKind::kStray) refuse_stray(record, task);
    }
    feed_.pass_on(task);
    if (!runs_.empty()) emit_rows(task);
  }

 private:
  void add_basket(const Record& record, Task& task) {
    try {
      feed_.builder.add(record);
    } catch (const BadRecord& fault) {
      throw Error("{}: {}; split it or leave it out", record.id, fault.what());
    }
    if (feed_.builder.full()) feed_.pass_on(task);
  }

  void refuse_stray(const Record& record, Task& task) const {
    if (!options_.skip_errors) {
      throw Error(
          "{}: the item \"{}\" is in no order; name the order's field with --order-field, or give "
          "--item-separator if this is a list (--on-error skip goes on without such records)",
          record.id, excerpt(record.fields[0]));
    }
    task.counters().add(counter::kStrayItems, 1);
  }

  // An order's rows mostly stand together, and are then sorted as one.
  void add_row(const Record& record) {
    if (runs_.empty() || runs_.back().end != &record || orders_.back() != record.id) {
      orders_.push_back(record.id);
      runs_.push_back({&record, &record});
    }
    ++runs_.back().end;
  }

  void emit_rows(Task& task) {
    BlockBuilder block(task.new_origin());
    const std::span<const uint32_t> order = sorter_.sort(orders_);
    uint64_t rows = 0;
    for (size_t rank = 0; rank < order.size(); ++rank) {
      const Run& run = runs_[order[rank]];
      for (const Record& row : std::span(run.begin, run.end)) {
        for (const std::string_view cell : row.fields) put_string(block.payload(), cell);
        ++rows;
      }
      const std::string_view id = orders_[order[rank]];
      if (rank + 1 == order.size() || orders_[order[rank + 1]] != id) block.add(id, 0);
    }
    task.counters().add(kItemRows, rows);
    task.emit(rows_, std::move(block).finish());
  }

  struct Run {
    const Record* begin;
    const Record* end;
  };

  const BasketOptions& options_;
  Shuffle& rows_;
  BasketFeed feed_;
  Buffer<std::string_view> orders_;  // Of each run.
  Buffer<Run> runs_;
  StringSorter sorter_;
};

class RowGatherer final : public Reducer {
 public:
  RowGatherer(const BasketOptions& options, const BasketStage& stage) : feed_(options, stage) {}

  void reduce(Slice& slice, Task& task) override {
    for (const Group& order : slice.groups()) {
      for (const Part& part : order.parts) {
        for (ByteReader cells(slice.payload(part)); !cells.empty();) {
          feed_.builder.add_cell(cells.string());
        }
      }
      try {
        feed_.builder.end_basket(order.key);
      } catch (const BadRecord& fault) {
        throw Error("order \"{}\": {}; check --order-field", excerpt(order.key), fault.what());
      }
      if (feed_.builder.full()) feed_.pass_on(task);
    }
    feed_.pass_on(task);
  }

 private:
  BasketFeed feed_;
};

}  // namespace

Counters read_baskets(Runner& runner, const BasketOptions& options, const BasketStage& stage) {
  const std::unique_ptr<Shuffle> rows = runner.make_shuffle();
  Counters counters = runner
                          .map({.name = stage.name,
                                .make_mapper = maker<BasketMapper>(options, stage, *rows),
                                .outputs = stage.outputs})
                          .counters;
  if (counters[kItemRows] == 0) return counters;
  const ReduceStage gather{.name = "gathering orders",
                           .make_reducer = maker<RowGatherer>(options, stage),
                           .outputs = stage.outputs,
                           .expansion = 16};
  counters.add(runner.reduce(*rows, gather).counters);
  return counters;
}

}  // namespace thresher
