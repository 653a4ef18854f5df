#include "pairs/item_counts.h"

#include <xxhash.h>

#include <array>
#include <numeric>

#include "base/scatter.h"
#include "base/units.h"
#include "engine/replies.h"
#include "pairs/basket_stages.h"
#include "text/vocabulary.h"

namespace thresher {
namespace {

constexpr std::string_view kPairOccurrences = "pair_occurrences";
// What a chosen item costs beside its name, in the table and while pairs are counted.
constexpr uint64_t kItemCost = 96;
// Most items recur in every batch. Sent a bucket at a time, they need no sorting on the way.
constexpr size_t kBuckets = 1024;

class ItemCounter final : public BasketConsumer {
 public:
  explicit ItemCounter(CountedItems& counted) : counted_(counted) {}

  void take(const Baskets& baskets, Task& task) override {
    cursors_.assign(baskets.names.size(), 0);
    for (const uint32_t item : baskets.items) ++cursors_[item];

    items_.clear();
    entries_.clear();
    uint32_t begin = 0;
    for (size_t item = 0; item < baskets.names.size(); ++item) {
      const std::string_view name = baskets.names[item];
      const uint32_t count = std::exchange(cursors_[item], begin);
      begin += count;
      const size_t start = items_.size();
      put_string(items_, name);
      put_varint(items_, count);
      entries_.push_back({static_cast<uint32_t>(XXH3_64bits(name.data(), name.size()) % kBuckets),
                          static_cast<uint32_t>(items_.size() - start)});
    }
    const Origin origin = task.new_origin();
    task.emit(*counted_.items, by_bucket(origin));
    keep(task, *counted_.batches, origin, 0, invert(baskets, task));
  }

 private:
  struct Entry {
    uint32_t bucket;
    uint32_t size;  // In `items_`.
  };

  Block by_bucket(Origin origin) const {
    std::array<size_t, kBuckets> sizes{};
    for (const auto [bucket, size] : entries_) sizes[bucket] += size;
    std::array<size_t, kBuckets> ends{};
    std::exclusive_scan(sizes.begin(), sizes.end(), ends.begin(), size_t{0});
    BlockBuilder block(origin);
    char* const out = block.payload().extend(items_.size());
    const char* next = items_.data();
    for (const auto [bucket, size] : entries_) {
      std::memcpy(out + ends[bucket], next, size);
      ends[bucket] += size;
      next += size;
    }
    for (size_t bucket = 0; bucket < kBuckets; ++bucket) {
      if (sizes[bucket] != 0) block.add_sized(number_key(bucket), 0, sizes[bucket]);
    }
    return std::move(block).finish();
  }

  Bytes invert(const Baskets& baskets, Task& task) {
    Bytes kept;
    const size_t numbers = baskets.size() + baskets.items.size();
    kept.reserve((3 * kMaxVarintSize) + (numbers * sizeof(uint16_t)) + items_.size());
    put_varint(kept, baskets.size() * sizeof(uint16_t));
    put_varint(kept, baskets.items.size() * sizeof(uint16_t));
    char* sizes = kept.extend(numbers * sizeof(uint16_t));
    char* const holders = sizes + (baskets.size() * sizeof(uint16_t));
    uint64_t pairs = 0;
    for (size_t index = 0; index < baskets.size(); ++index) {
      sizes = store(sizes, static_cast<uint16_t>(baskets[index].size()));
      pairs += pairs_among(baskets[index].size());
    }
    uint32_t* const cursors = cursors_.data();
    const uint32_t* const items = baskets.items.data();
    const uint32_t* const ends = baskets.ends.data();
    scatter(
        baskets.items.size(), [=](size_t index) { return cursors[items[index]]++; },
        [=, basket = size_t{0}](size_t index, uint32_t place) mutable {
          while (index >= ends[basket]) ++basket;
          store(holders + (place * sizeof(uint16_t)), static_cast<uint16_t>(basket));
        });
    kept.append(items_);
    task.counters().add(kPairOccurrences, pairs);
    return kept;
  }

  CountedItems& counted_;
  Buffer<uint32_t> cursors_;  // By item: its count, and then where its next holder goes.
  Bytes items_;
  Buffer<Entry> entries_;
};

// Shares, for each bucket, the number of items that it saw, the number that it chose and the length
// of their names; then, if `names` is set, each name and count.
class ItemChooser final : public Reducer {
 public:
  ItemChooser(uint64_t least_count, bool names) : least_count_(least_count), names_(names) {}

  void reduce(Slice& slice, Task& task) override {
    for (const Group& bucket : slice.groups()) {
      items_.clear();
      counts_.clear();
      for (const Part& part : bucket.parts) add(slice.payload(part));
      share(task.shared());
    }
  }

 private:
  void add(std::string_view payload) {
    text_.clear();
    text_.append(payload);
    text_.resize(payload.size() + 16, 0);
    words_.clear();
    amounts_.clear();
    for (ByteReader reader(payload); !reader.empty();) {
      const std::string_view name = reader.string();
      const auto begin = static_cast<uint32_t>(name.data() - payload.data());
      words_.push_back({begin, begin + static_cast<uint32_t>(name.size())});
      amounts_.push_back(reader.varint());
    }
    numbers_.resize(words_.size());
    items_.intern(text_.data(), words_, numbers_.data());
    counts_.resize(items_.size(), 0);
    for (size_t word = 0; word < words_.size(); ++word) {
      counts_[number(numbers_[word])] += amounts_[word];
    }
  }

  void share(Bytes& out) {
    numbers_.clear();
    uint64_t length = 0;
    for (uint32_t item = 0; item < counts_.size(); ++item) {
      if (counts_[item] < least_count_) continue;
      numbers_.push_back(TermId{item});
      length += items_[TermId{item}].size();
    }
    for (const uint64_t total : {counts_.size(), numbers_.size(), length}) put_varint(out, total);
    if (!names_) return;
    for (const TermId item : numbers_) {
      put_string(out, items_[item]);
      put_varint(out, counts_[number(item)]);
    }
  }

  uint64_t least_count_;
  bool names_;
  Vocabulary items_;
  Buffer<uint64_t> counts_;
  Bytes text_;
  Buffer<ByteRange> words_;
  Buffer<uint64_t> amounts_;
  Buffer<TermId> numbers_;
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
  for (ByteReader buckets(view(shared)); !buckets.empty();) {
    buckets.varint();
    chosen += buckets.varint();
    length += buckets.varint();
  }
  throw MemoryExceeded(
      "the {} that are in at least {} do not fit in --memory; raise --min-count, or give --memory "
      "{}",
      format_count(chosen, "item"), format_count(least_count, "order"),
      format_size((96 * kMiB) + (3 * length) + (chosen * kItemCost)));
}

void fill_table(const Bytes& shared, PairTable& table) {
  Buffer<std::string_view> names;
  Buffer<uint64_t> counts;
  for (ByteReader buckets(view(shared)); !buckets.empty();) {
    table.totals.items += buckets.varint();
    uint64_t left = buckets.varint();
    for (buckets.varint(); left > 0; --left) {
      names.push_back(buckets.string());
      counts.push_back(buckets.varint());
    }
  }
  table.items.assign(names, counts);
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
  constexpr uint64_t kArrayCost = 48;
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
