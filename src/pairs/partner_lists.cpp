#include "pairs/partner_lists.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "pairs/baskets.h"
#include "pairs/item_counts.h"

namespace thresher {
namespace {

// An item's partners have earlier places than it has, so up to this place they fit in 16 bits.
constexpr uint32_t kNarrowPlaces = 1U << 16;
// Most lists are copied by one move of so many bytes, whatever their length.
constexpr size_t kMove = 32;

struct Places {
  explicit Places(const ItemTable& items) : item_at(items.size()), place_of(items.size()) {
    std::iota(item_at.begin(), item_at.end(), 0);
    std::ranges::sort(item_at, {},
                      [&](uint32_t item) { return std::pair(~items.count(item), item); });
    for (uint32_t place = 0; place < items.size(); ++place) place_of[item_at[place]] = place;
  }

  Buffer<uint32_t> item_at;
  Buffer<uint32_t> place_of;
};

// Rebuilds a batch's baskets item by item in order of place. Just before an item joins a basket,
// the basket holds exactly the partners to list for it, so no basket is ever sorted.
class PartnerLister final : public Reducer {
 public:
  PartnerLister(const ItemTable& items, const Places& places, Shuffle& partners)
      : items_(items), places_(places), partners_(partners) {}

  void reduce(Slice& slice, Task& task) override {
    for (const Group& group : slice.groups()) {
      for (const Part& part : group.parts) list(KeptBaskets(slice.payload(part)), task);
    }
  }

 private:
  struct Range {
    uint32_t begin;
    uint32_t size;
  };

  void list(const KeptBaskets& batch, Task& task) {
    order_items(batch);
    const auto [items, pairs] = lay_out_baskets(batch);
    narrow_.resize(items + kMove);
    wide_.clear();
    const size_t largest = std::min(task.memory_share() / 4, 64 * kMiB);
    BlockBuilder block({});
    block.payload().reserve(std::min((pairs * sizeof(uint16_t)) + kMove, largest));
    for (const uint64_t entry : order_) {
      const auto place = static_cast<uint32_t>(entry >> 32);
      const Range range = holders_[static_cast<uint32_t>(entry)];
      const std::string_view holders = batch.holders.substr(range.begin, range.size);
      if (place >= kNarrowPlaces && wide_.empty()) widen();
      const size_t size = place < kNarrowPlaces ? join(place, holders, narrow_.data(), block)
                                                : join(place, holders, wide_.data(), block);
      if (size == 0) continue;
      std::array<char, sizeof place> key{};
      store(key.data(), big_endian(place));
      block.add({key.data(), key.size()}, 0);
      if (block.size() >= largest) {
        task.emit(partners_, std::exchange(block, BlockBuilder({})).finish());
      }
    }
    task.emit(partners_, std::move(block).finish());
  }

  void order_items(const KeptBaskets& batch) {
    order_.clear();
    holders_.clear();
    uint32_t item = 0;
    uint32_t begin = 0;
    for (ByteReader reader(batch.items); !reader.empty();) {
      const std::string_view name = reader.string();
      const auto size = static_cast<uint32_t>(reader.varint() * sizeof(uint16_t));
      const auto is_found = [&] { return item < items_.size() && items_.name(item) == name; };
      if (is_found() || (item = items_.lower_bound(name, item), is_found())) {
        order_.push_back((uint64_t{places_.place_of[item++]} << 32) | holders_.size());
        holders_.push_back({begin, size});
      }
      begin += size;
    }
    sorter_(order_.data(), order_.size(), hwy::SortAscending());
  }

  // Returns the numbers of items and of pairs, were none dropped.
  std::pair<uint32_t, uint64_t> lay_out_baskets(const KeptBaskets& batch) {
    baskets_.clear();
    uint32_t items = 0;
    uint64_t pairs = 0;
    for (ByteReader sizes(batch.sizes); !sizes.empty();) {
      const uint32_t size = sizes.fixed<uint16_t>();
      baskets_.push_back({items, 0});
      items += size;
      pairs += pairs_among(size);
    }
    return {items, pairs};
  }

  void widen() {
    wide_.resize(narrow_.size());
    for (const Range basket : baskets_) {
      std::copy_n(narrow_.data() + basket.begin, basket.size, wide_.data() + basket.begin);
    }
  }

  // Lists the partners of the item at `place`, and returns their number.
  template <class Place>
  size_t join(uint32_t place, std::string_view holders, Place* contents, BlockBuilder& block) {
    Range* const baskets = baskets_.data();
    const char* const end = holders.data() + holders.size();
    size_t partners = 0;
    for (const char* holder = holders.data(); holder != end; holder += sizeof(uint16_t)) {
      const Range basket = baskets[load<uint16_t>(holder)];
      __builtin_prefetch(contents + basket.begin);
      partners += basket.size;
    }
    char* out = block.payload().extend((partners * sizeof(Place)) + kMove);
    for (const char* holder = holders.data(); holder != end; holder += sizeof(uint16_t)) {
      Range& basket = baskets[load<uint16_t>(holder)];
      Place* const first = contents + basket.begin;
      const size_t size = basket.size++;
      std::memcpy(out, first, kMove);
      if (size * sizeof(Place) > kMove) std::memcpy(out, first, size * sizeof(Place));
      out += size * sizeof(Place);
      first[size] = static_cast<Place>(place);
    }
    block.payload().truncate(out);
    return partners;
  }

  const ItemTable& items_;
  const Places& places_;
  Shuffle& partners_;
  hwy::Sorter sorter_;
  Buffer<uint64_t> order_;  // The batch's chosen items: a place, then an index in `holders_`.
  Buffer<Range> holders_;
  Buffer<Range> baskets_;  // In `narrow_`, or once that is outgrown, `wide_`.
  Buffer<uint16_t> narrow_;
  Buffer<uint32_t> wide_;
};

// Counts each item's partners in an array that is never cleared: each item starts from a base above
// all earlier counts. Shares a PairVerdict.
class PartnerCounter final : public Reducer {
 public:
  PartnerCounter(const PairTable& table, const Places& places,
                 const std::function<std::unique_ptr<PairConsumer>()>& make_consumer)
      : table_(table),
        places_(places),
        least_count_(table.least_count()),
        consumer_(make_consumer()) {}

  void reduce(Slice& slice, Task& task) override {
    PairVerdict verdict;
    for (const Group& group : slice.groups()) {
      const uint32_t place = big_endian(ByteReader(group.key).fixed<uint32_t>());
      if (counts_.size() < place) counts_.resize(place, 0);
      // A count under the threshold matters only if it is the best so far.
      const uint64_t notable = std::min(least_count_, verdict.best_count + 1);
      notable_.clear();
      for (const Part& part : group.parts) {
        const std::string_view partners = slice.payload(part);
        place < kNarrowPlaces ? add<uint16_t>(partners, notable) : add<uint32_t>(partners, notable);
      }
      const uint32_t item = places_.item_at[place];
      judge(item, verdict);
      if (!passed_.empty()) consumer_->take(passed_, task);
      base_ += table_.items.count(item);
    }
    consumer_->end_task(task);
    put_fixed(task.shared(), verdict);
  }

 private:
  template <class Place>
  void add(std::string_view partners, uint64_t notable) {
    uint64_t* const counts = counts_.data();
    const uint64_t base = base_;
    const uint64_t mark = base + notable;
    const char* const end = partners.data() + partners.size();
    for (const char* next = partners.data(); next != end; next += sizeof(Place)) {
      const auto partner = load<Place>(next);
      const uint64_t count = counts[partner] = std::max(counts[partner], base) + 1;
      if (count == mark) [[unlikely]] {
        notable_.push_back(partner);
      }
    }
  }

  void judge(uint32_t item, PairVerdict& verdict) {
    passed_.clear();
    for (const uint32_t place : notable_) {
      const uint32_t partner = places_.item_at[place];
      const Pair pair{std::min(item, partner), std::max(item, partner), counts_[place] - base_};
      verdict.best_count = std::max(verdict.best_count, pair.count);
      if (pair.count >= least_count_ && table_.judge(pair, verdict)) passed_.push_back(pair);
    }
  }

  const PairTable& table_;
  const Places& places_;
  uint64_t least_count_;
  std::unique_ptr<PairConsumer> consumer_;
  Buffer<uint64_t> counts_;  // By place.
  uint64_t base_ = 0;
  Buffer<uint32_t> notable_;
  Buffer<Pair> passed_;
};

}  // namespace

PairVerdict count_pairs(Runner& runner, Shuffle& batches, const PairTable& table,
                        const std::function<std::unique_ptr<PairConsumer>()>& make_consumer) {
  if (table.items.size() < 2) return {};
  const Places places(table.items);
  const std::unique_ptr<Shuffle> partners = runner.make_shuffle();
  runner.reduce(batches, {.name = "pairing",
                          .make_reducer = maker<PartnerLister>(table.items, places, *partners),
                          .expansion = 8});
  const StageResult result = runner.reduce(
      *partners, {.name = "counting pairs",
                  .make_reducer = maker<PartnerCounter>(table, places, make_consumer)});
  PairVerdict verdict;
  for (ByteReader tasks(view(result.shared)); !tasks.empty();) {
    verdict.merge(tasks.fixed<PairVerdict>());
  }
  return verdict;
}

}  // namespace thresher
