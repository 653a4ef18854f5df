#include "pairs/item_counts.h"

#include "base/string_sorter.h"
#include "base/units.h"
#include "engine/replies.h"
#include "pairs/basket_stages.h"

namespace thresher {
namespace {

constexpr std::string_view kPairOccurrences = "pair_occurrences";
// What a chosen item costs beside its name, in the table and while pairs are counted.
constexpr uint64_t kItemCost = 48;

class ItemCounter final : public BasketConsumer {
 public:
  explicit ItemCounter(CountedItems& counted) : counted_(counted) {}

  void take(const Baskets& baskets, Task& task) override {
    cursors_.assign(baskets.names.size(), 0);
    for (const uint32_t item : baskets.items) ++cursors_[item];

    const Origin origin = task.new_origin();
    BlockBuilder block(origin);
    items_.clear();
    uint32_t begin = 0;
    for (const uint32_t item : sorter_.sort(baskets.names)) {
      const uint32_t count = std::exchange(cursors_[item], begin);
      begin += count;
      block.add(baskets.names[item], count);
      put_string(items_, baskets.names[item]);
      put_varint(items_, count);
    }
    task.emit(*counted_.items, std::move(block).finish());
    keep(task, *counted_.batches, origin, 0, invert(baskets, task));
  }

 private:
  Bytes invert(const Baskets& baskets, Task& task) {
    Bytes kept;
    const size_t numbers = baskets.size() + baskets.items.size();
    kept.reserve((3 * kMaxVarintSize) + (numbers * sizeof(uint16_t)) + items_.size());
    put_varint(kept, baskets.size() * sizeof(uint16_t));
    put_varint(kept, baskets.items.size() * sizeof(uint16_t));
    char* sizes = kept.extend(numbers * sizeof(uint16_t));
    char* const holders = sizes + (baskets.size() * sizeof(uint16_t));
    uint32_t* const cursors = cursors_.data();
    uint64_t pairs = 0;
    for (size_t index = 0; index < baskets.size(); ++index) {
      const std::span<const uint32_t> basket = baskets[index];
      sizes = store(sizes, static_cast<uint16_t>(basket.size()));
      pairs += pairs_among(basket.size());
      for (const uint32_t item : basket) {
        store(holders + (cursors[item]++ * sizeof(uint16_t)), static_cast<uint16_t>(index));
      }
    }
    kept.append(items_);
    task.counters().add(kPairOccurrences, pairs);
    return kept;
  }

  CountedItems& counted_;
  Buffer<uint32_t> cursors_;  // By item: its count, and then where its next holder goes.
  Bytes items_;
  StringSorter sorter_;
};

// Shares the number of items that it saw, the number that it chose and the length of their names;
// then, if `names` is set, each name and count.
class ItemChooser final : public Reducer {
 public:
  ItemChooser(uint64_t least_count, bool names) : least_count_(least_count), names_(names) {}

  void reduce(Slice& slice, Task& task) override {
    uint64_t chosen = 0;
    uint64_t length = 0;
    for (const Group& item : slice.groups()) {
      chosen += item.count >= least_count_ ? 1 : 0;
      length += item.count >= least_count_ ? item.key.size() : 0;
    }
    Bytes& out = task.shared();
    for (const uint64_t total : {slice.groups().size(), chosen, length}) put_varint(out, total);
    for (const Group& item : slice.groups()) {
      if (!names_ || item.count < least_count_) continue;
      put_string(out, item.key);
      put_varint(out, item.count);
    }
  }

 private:
  uint64_t least_count_;
  bool names_;
};

Bytes choose(Runner& runner, Shuffle& items, uint64_t least_count, bool names) {
  return runner
      .reduce(items, {.name = "merging", .make_reducer = maker<ItemChooser>(least_count, names)})
      .shared;
}

[[noreturn]] void refuse_items(Runner& runner, Shuffle& items, uint64_t least_count) {
  const Bytes shared = choose(runner, items, least_count, false);
  uint64_t chosen = 0;
  uint64_t length = 0;
  for (ByteReader slices(view(shared)); !slices.empty();) {
    slices.varint();
    chosen += slices.varint();
    length += slices.varint();
  }
  throw MemoryExceeded(
      "the {} that are in at least {} do not fit in --memory; raise --min-count, or give --memory "
      "{}",
      format_count(chosen, "item"), format_count(least_count, "order"),
      format_size((96 * kMiB) + (3 * length) + (3 * chosen * kItemCost / 2)));
}

void fill_table(const Bytes& shared, PairTable& table) {
  for (ByteReader slices(view(shared)); !slices.empty();) {
    table.totals.items += slices.varint();
    uint64_t left = slices.varint();
    for (slices.varint(); left > 0; --left) {
      const std::string_view name = slices.string();
      table.items.add(name, slices.varint());
    }
  }
}

}  // namespace

KeptBaskets::KeptBaskets(std::string_view payload) {
  ByteReader reader(payload);
  const uint64_t sizes_length = reader.varint();
  const uint64_t holders_length = reader.varint();
  sizes = reader.bytes(sizes_length);
  holders = reader.bytes(holders_length);
  items = reader.rest();
}

CountedItems count_items(Runner& runner, const BasketOptions& options) {
  CountedItems counted{.items = runner.make_shuffle(), .batches = runner.make_shuffle()};
  const Counters counters = read_baskets(
      runner, options, {.name = "counting items", .make_consumer = maker<ItemCounter>(counted)});
  counted.totals = {.orders = counters[counter::kOrders],
                    .pair_occurrences = counters[kPairOccurrences]};
  return counted;
}

void choose_items(Runner& runner, Shuffle& items, uint64_t least_count, PairTable& table) {
  // The later stages need room for their arrays by item, and to work in.
  constexpr uint64_t kArrayCost = 32;
  constexpr uint64_t kWorkingRoom = 24 * kMiB;
  table.items = {};
  table.totals.items = 0;
  try {
    fill_table(choose(runner, items, least_count, true), table);
    if ((table.items.size() * kArrayCost) + kWorkingRoom <= runner.free_memory()) return;
  } catch (const MemoryExceeded&) {  // NOLINT(bugprone-empty-catch): refused below, with a figure.
  }
  table.items = {};
  refuse_items(runner, items, least_count);
}

}  // namespace thresher
