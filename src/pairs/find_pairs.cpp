#include "pairs/find_pairs.h"

#include <algorithm>

#include "output/row_sink.h"
#include "pairs/item_counts.h"
#include "pairs/pair_rows.h"
#include "pairs/partner_lists.h"
#include "pairs/ranking.h"

namespace thresher {
namespace {

using Scope = Ranking::Scope;

// The pairs that pass, on their way to being ordered.
struct Passed {
  // For the listing, each pair is a key. For best partners the key is an item, and the payloads are
  // its candidates as Pairs.
  std::unique_ptr<Shuffle> rows;
  // Under one key, candidates for the `strongest_wanted` strongest.
  std::unique_ptr<Shuffle> strongest;
  size_t strongest_wanted;
};

void offer_payloads(Slice& slice, const Group& group, Ranking& ranking) {
  for (const Part& part : group.parts) {
    for (ByteReader pairs(slice.payload(part)); !pairs.empty();) ranking.offer(pairs.fixed<Pair>());
  }
}

class PairEmitter final : public PairConsumer {
 public:
  PairEmitter(const PairTable& table, Passed& passed)
      : top_(table.options.top != 0),
        passed_(passed),
        partners_(table, Scope::kEachItem, table.options.top),
        strongest_(table, Scope::kOverall, passed.strongest_wanted) {}

  void take(std::span<const Pair> pairs, Task& task) override {
    const size_t most_held = task.memory_share() / 256;
    for (const Pair pair : pairs) {
      if (passed_.strongest_wanted != 0) strongest_.offer(pair);
      top_ ? partners_.offer_both_ways(pair) : pairs_.push_back(pair);
      if (pairs_.size() + partners_.size() >= most_held) emit_rows(task);
    }
  }

  void end_task(Task& task) override {
    emit_rows(task);
    strongest_.take(pairs_);
    if (pairs_.empty()) return;
    BlockBuilder block({});
    block.payload().append(bytes_of<Pair>(pairs_));
    block.add("", 0);
    task.emit(*passed_.strongest, std::move(block).finish());
    pairs_.clear();
  }

 private:
  void emit_rows(Task& task) {
    BlockBuilder block({});
    top_ ? add_partners(block) : add_listing(block);
    task.emit(*passed_.rows, std::move(block).finish());
    pairs_.clear();
  }

  void add_listing(BlockBuilder& block) {
    sort_for_listing(pairs_);
    for (const Pair pair : pairs_) {
      const ListingKey key = listing_key(pair);
      block.add({key.data(), key.size()}, 0);
    }
  }

  void add_partners(BlockBuilder& block) {
    partners_.take(pairs_);
    for (size_t index = 0; index < pairs_.size(); ++index) {
      const uint32_t item = pairs_[index].a;
      put_fixed(block.payload(), pairs_[index]);
      if (index + 1 == pairs_.size() || pairs_[index + 1].a != item) block.add(number_key(item), 0);
    }
  }

  bool top_;
  Passed& passed_;
  Buffer<Pair> pairs_;
  Ranking partners_;
  Ranking strongest_;
};

class RowOrderer final : public Reducer {
 public:
  RowOrderer(const PairTable& table, const RowLayout& layout)
      : table_(table), layout_(layout), partners_(table, Scope::kEachItem, table.options.top) {}

  void reduce(Slice& slice, Task& task) override {
    RowWriter row(layout_, task.output(0));
    uint64_t rows = 0;
    for (const Group& group : slice.groups()) {
      pairs_.clear();
      if (table_.options.top == 0) {
        pairs_.push_back(pair_of_listing_key(group.key));
      } else {
        offer_payloads(slice, group, partners_);
        partners_.take(pairs_);
      }
      for (const Pair pair : pairs_) {
        put_pair(row, table_, pair);
        if (++rows % 256 == 0) task.offer_output();
      }
    }
    task.counters().add(counter::kPairRows, rows);
  }

 private:
  const PairTable& table_;
  const RowLayout& layout_;
  Ranking partners_;
  Buffer<Pair> pairs_;
};

class StrongestChooser final : public Reducer {
 public:
  StrongestChooser(const PairTable& table, size_t most) : ranking_(table, Scope::kOverall, most) {}

  void reduce(Slice& slice, Task& task) override {
    for (const Group& group : slice.groups()) offer_payloads(slice, group, ranking_);
    Buffer<Pair> best;
    ranking_.take(best);
    task.shared().append(bytes_of<Pair>(best));
  }

 private:
  Ranking ranking_;
};

Passed find_passing(Runner& runner, const BasketOptions& baskets, size_t strongest,
                    PairTable& table) {
  const CountedItems counted = count_items(runner, baskets);
  table.totals = counted.totals;
  Passed passed{runner.make_shuffle(), runner.make_shuffle(), strongest};
  // An item under the least count is in no pair that passes. But if none passes, the best count is
  // wanted, and rarer items are let in until none is left that could beat it.
  const uint64_t least = table.least_count();
  for (uint64_t floor = least;;) {
    choose_items(runner, *counted.items, floor, table);
    table.verdict = count_pairs(runner, *counted.batches, table, maker<PairEmitter>(table, passed));
    uint64_t& best = table.verdict.best_count;
    best = std::max<uint64_t>(best, table.totals.pair_occurrences != 0 ? 1 : 0);
    if (best == 0 || best + 1 >= floor) break;
    floor = std::max(best + 1, std::min(floor, table.totals.orders) / 8);
  }
  runner.totals().add(counter::kItems, table.totals.items);
  runner.totals().add(counter::kPairs, table.verdict.passed);
  runner.totals().add(counter::kPairRows, 0);
  return passed;
}

}  // namespace

PairTable list_pairs(Runner& runner, const BasketOptions& baskets, const PairOptions& options,
                     const RowLayout& layout, Sink& out, size_t strongest) {
  PairTable table{.options = options};
  const Passed passed = find_passing(runner, baskets, strongest, table);
  const std::unique_ptr<RowSink> sink = make_row_sink(layout, out);
  runner.reduce(*passed.rows, {.name = "writing",
                               .make_reducer = maker<RowOrderer>(table, layout),
                               .outputs = {sink.get()}});
  sink->finish();
  if (strongest != 0) {
    const StageResult result = runner.reduce(
        *passed.strongest,
        {.name = "ranking", .make_reducer = maker<StrongestChooser>(table, strongest)});
    for (ByteReader pairs(view(result.shared)); !pairs.empty();) {
      table.rows.push_back(pairs.fixed<Pair>());
    }
  }
  return table;
}

}  // namespace thresher
