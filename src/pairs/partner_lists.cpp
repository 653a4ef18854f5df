#include "pairs/partner_lists.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "pairs/baskets.h"
#include "pairs/item_counts.h"
#include "pairs/item_places.h"

namespace thresher {
namespace {

// An item's partners have earlier places than it has, so up to this place they fit in 16 bits.
constexpr uint32_t kNarrowPlaces = 1U << 16;
// Most lists are copied by one move of so many bytes, whatever their length.
constexpr size_t kMove = 32;

// A payload holds lists for some of its bucket's items, in order of place: each this header, and
// then the places of the item's partners in one batch.
struct ListHeader {
  uint32_t place;
  uint32_t bytes;
};

// Rebuilds a batch's baskets item by item in order of place. Just before an item joins a basket,
// the basket holds exactly the partners to list for it, so no basket is ever sorted.
class PartnerLister final : public Reducer {
 public:
  PartnerLister(const ItemPlaces& places, Shuffle& partners)
      : places_(places), partners_(partners) {}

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
    const size_t size = (pairs * sizeof(uint16_t)) + (order_.size() * sizeof(ListHeader)) + kMove;
    block.payload().reserve(std::min(size, largest));
    for (const uint64_t* entry = order_.begin(); entry != order_.end();) {
      const uint32_t bucket = places_.bucket_of(static_cast<uint32_t>(*entry >> 32));
      const uint64_t end = uint64_t{places_.bucket_start(bucket + 1)} << 32;
      do {
        list_item(batch, *entry++, block.payload());
      } while (entry != order_.end() && *entry < end && block.size() < largest);
      block.add(number_key(bucket), 0);
      if (block.size() >= largest) {
        task.emit(partners_, std::exchange(block, BlockBuilder({})).finish());
      }
    }
    task.emit(partners_, std::move(block).finish());
  }

  void list_item(const KeptBaskets& batch, uint64_t entry, Bytes& out) {
    const auto place = static_cast<uint32_t>(entry >> 32);
    const Range range = holders_[static_cast<uint32_t>(entry)];
    const std::string_view holders = batch.holders.substr(range.begin, range.size);
    if (place < kNarrowPlaces) {
      join(place, holders, narrow_.data(), out);
    } else {
      if (wide_.empty()) widen();
      join(place, holders, wide_.data(), out);
    }
  }

  void order_items(const KeptBaskets& batch) {
    names_.clear();
    holders_.clear();
    uint32_t begin = 0;
    for (ByteReader reader(batch.items); !reader.empty(); begin += holders_.back().size) {
      names_.push_back(reader.string());
      holders_.push_back({begin, static_cast<uint32_t>(reader.varint() * sizeof(uint16_t))});
    }
    found_.resize(names_.size());
    places_.find(names_, found_.data());
    order_.clear();
    for (size_t item = 0; item < found_.size(); ++item) {
      if (found_[item] == ItemPlaces::kNowhere) continue;
      order_.push_back((uint64_t{found_[item]} << 32) | item);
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

  template <class Place>
  void join(uint32_t place, std::string_view holders, Place* contents, Bytes& lists) {
    // Two passes, so that no store's address waits for a cache miss: see base/scatter.h.
    Range* const baskets = baskets_.data();
    joined_.resize(holders.size() / sizeof(uint16_t));
    const std::span<Range> joined = joined_;
    const char* holder = holders.data();
    size_t partners = 0;
    for (Range& before : joined) {
      Range& basket = baskets[load<uint16_t>(std::exchange(holder, holder + sizeof(uint16_t)))];
      before = basket;
      ++basket.size;
      __builtin_prefetch(contents + before.begin);
      partners += before.size;
    }
    const ListHeader header{place, static_cast<uint32_t>(partners * sizeof(Place))};
    char* out = lists.extend(sizeof header + header.bytes + kMove);
    if (partners != 0) out = store(out, header);
    for (const auto [begin, size] : joined) {
      Place* const first = contents + begin;
      std::memcpy(out, first, kMove);
      if (size * sizeof(Place) > kMove) std::memcpy(out, first, size * sizeof(Place));
      out += size * sizeof(Place);
      first[size] = static_cast<Place>(place);
    }
    lists.truncate(out);
  }

  const ItemPlaces& places_;
  Shuffle& partners_;
  hwy::Sorter sorter_;
  Buffer<std::string_view> names_;
  Buffer<uint32_t> found_;
  Buffer<uint64_t> order_;  // The batch's chosen items: a place, then an index in `holders_`.
  Buffer<Range> holders_;
  Buffer<Range> baskets_;  // In `narrow_`, or once that is outgrown, `wide_`.
  Buffer<Range> joined_;
  Buffer<uint16_t> narrow_;
  Buffer<uint32_t> wide_;
};

// Counts each item's partners in an array that is never cleared: each item starts from a base above
// all earlier counts. Shares a PairVerdict.
class PartnerCounter final : public Reducer {
 public:
  PartnerCounter(const PairTable& table, const ItemPlaces& places,
                 const std::function<std::unique_ptr<PairConsumer>()>& make_consumer)
      : table_(table),
        places_(places),
        least_count_(table.least_count()),
        consumer_(make_consumer()) {}

  void reduce(Slice& slice, Task& task) override {
    PairVerdict verdict;
    for (const Group& group : slice.groups()) {
      const auto bucket = static_cast<uint32_t>(key_number(group.key));
      const uint32_t end = places_.bucket_start(bucket + 1);
      if (counts_.size() < end) counts_.resize(end, 0);
      cursors_.clear();
      for (const Part& part : group.parts) {
        cursors_.push_back({0, part.payload_size == 0 ? end : 0});
      }
      for (uint32_t place = places_.bucket_start(bucket); place < end; ++place) {
        // A count under the threshold matters only if it is the best so far.
        add_lists(slice, group, place, std::min(least_count_, verdict.best_count + 1));
        const uint32_t item = places_.item_at(place);
        judge(item, verdict);
        if (!passed_.empty()) consumer_->take(passed_, task);
        base_ += table_.items.count(item);
      }
    }
    consumer_->end_task(task);
    put_fixed(task.shared(), verdict);
  }

 private:
  // How far one part has been read, and a place before which it has no more lists.
  struct Cursor {
    uint32_t offset;
    uint32_t place;
  };

  void add_lists(Slice& slice, const Group& group, uint32_t place, uint64_t notable) {
    notable_.clear();
    for (size_t index = 0; index < cursors_.size(); ++index) {
      Cursor& cursor = cursors_[index];
      if (cursor.place > place) continue;
      const std::string_view payload = slice.payload(group.parts[index]);
      ByteReader lists(payload.substr(cursor.offset));
      auto header = lists.fixed<ListHeader>();
      if (header.place == place) {
        const std::string_view partners = lists.bytes(header.bytes);
        place < kNarrowPlaces ? add<uint16_t>(partners, notable) : add<uint32_t>(partners, notable);
        cursor.offset = static_cast<uint32_t>(payload.size() - lists.size());
        header = lists.empty() ? ListHeader{UINT32_MAX, 0} : lists.fixed<ListHeader>();
      }
      cursor.place = header.place;
    }
  }

  template <class Place>
  void add(std::string_view partners, uint64_t notable) {
    uint64_t* const counts = counts_.data();
    const uint64_t base = base_;
    const uint64_t mark = base + notable;
    const auto count = [&](uint64_t partner) {
      const uint64_t sum = counts[partner] = std::max(counts[partner], base) + 1;
      if (sum == mark) [[unlikely]] {
        notable_.push_back(static_cast<uint32_t>(partner));
      }
    };
    // One load brings the addresses of several stores: see base/scatter.h.
    const char* next = partners.data();
    const char* const end = next + partners.size();
    for (; end - next >= 8; next += 8) {
      const auto several = load<uint64_t>(next);
#pragma GCC unroll 4
      for (size_t shift = 0; shift < 64; shift += 8 * sizeof(Place)) {
        count(static_cast<Place>(several >> shift));
      }
    }
    for (; next != end; next += sizeof(Place)) count(load<Place>(next));
  }

  void judge(uint32_t item, PairVerdict& verdict) {
    passed_.clear();
    for (const uint32_t place : notable_) {
      const uint32_t partner = places_.item_at(place);
      const Pair pair{std::min(item, partner), std::max(item, partner), counts_[place] - base_};
      verdict.best_count = std::max(verdict.best_count, pair.count);
      if (pair.count >= least_count_ && table_.judge(pair, verdict)) passed_.push_back(pair);
    }
  }

  const PairTable& table_;
  const ItemPlaces& places_;
  uint64_t least_count_;
  std::unique_ptr<PairConsumer> consumer_;
  Buffer<uint64_t> counts_;  // By place.
  uint64_t base_ = 0;
  Buffer<Cursor> cursors_;
  Buffer<uint32_t> notable_;
  Buffer<Pair> passed_;
};

}  // namespace

PairVerdict count_pairs(Runner& runner, Shuffle& batches, const PairTable& table,
                        const std::function<std::unique_ptr<PairConsumer>()>& make_consumer) {
  if (table.items.size() < 2) return {};
  const ItemPlaces places(table);
  const std::unique_ptr<Shuffle> partners = runner.make_shuffle();
  runner.reduce(
      batches,
      {.name = "pairing", .make_reducer = maker<PartnerLister>(places, *partners), .expansion = 8});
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
