#include "pairs/ranking.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "base/encoding.h"

namespace thresher {
namespace {

constexpr size_t kLeastToPrune = size_t{1} << 15;

}  // namespace

void sort_for_listing(Buffer<Pair>& pairs) {
  // Each pair becomes a 128-bit key in its own place, and then a pair again.
  static_assert(sizeof(Pair) == sizeof(hwy::uint128_t));
  for (Pair& pair : pairs) pair = {pair.b, pair.a, ~pair.count};
  hwy::Sorter()(reinterpret_cast<hwy::uint128_t*>(pairs.data()), pairs.size(),
                hwy::SortAscending());
  for (Pair& pair : pairs) pair = {pair.b, pair.a, ~pair.count};
}

ListingKey listing_key(Pair pair) {
  ListingKey key{};
  store(store(store(key.data(), big_endian(~pair.count)), big_endian(pair.a)), big_endian(pair.b));
  return key;
}

Pair pair_of_listing_key(std::string_view key) {
  ByteReader reader(key);
  const uint64_t count = ~big_endian(reader.fixed<uint64_t>());
  const uint32_t a = big_endian(reader.fixed<uint32_t>());
  return {a, big_endian(reader.fixed<uint32_t>()), count};
}

void Ranking::offer(Pair pair) {
  if (table_.attracts(pair)) {
    add({pair, table_.llr(pair)});
  } else if (scope_ == Scope::kOverall) {
    add({pair, -table_.llr(pair)});
  }
}

void Ranking::offer_both_ways(Pair pair) {
  if (!table_.attracts(pair)) return;
  const double strength = table_.llr(pair);
  add({pair, strength});
  add({{pair.b, pair.a, pair.count}, strength});
}

void Ranking::add(Entry entry) {
  entries_.push_back(entry);
  if (entries_.size() >= (4 * pruned_size_) + kLeastToPrune) prune();
}

void Ranking::prune() {
  if (scope_ == Scope::kEachItem) sort_by_item();
  const auto is_better = [](const Entry& first, const Entry& second) {
    if (first.strength != second.strength) return first.strength > second.strength;
    return std::pair(first.pair.a, first.pair.b) < std::pair(second.pair.a, second.pair.b);
  };
  Entry* kept = entries_.begin();
  for (Entry* begin = kept; begin != entries_.end();) {
    Entry* const end = std::find_if(begin, entries_.end(), [&](const Entry& entry) {
      return scope_ == Scope::kEachItem && entry.pair.a != begin->pair.a;
    });
    const size_t size = std::min<size_t>(most_, end - begin);
    std::partial_sort(begin, begin + size, end, is_better);
    std::memmove(kept, std::exchange(begin, end), size * sizeof(Entry));
    kept += size;
  }
  entries_.truncate(kept);
  pruned_size_ = entries_.size();
}

void Ranking::sort_by_item() {
  if (std::ranges::is_sorted(entries_, {}, [](const Entry& entry) { return entry.pair.a; })) return;
  Buffer<uint64_t> keys(entries_.size());
  for (size_t index = 0; index < keys.size(); ++index) {
    keys[index] = (uint64_t{entries_[index].pair.a} << 32) | index;
  }
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  Buffer<Entry> sorted(keys.size());
  for (size_t index = 0; index < keys.size(); ++index) {
    sorted[index] = entries_[static_cast<uint32_t>(keys[index])];
  }
  entries_ = std::move(sorted);
}

void Ranking::take(Buffer<Pair>& out) {
  prune();
  for (const Entry& entry : entries_) out.push_back(entry.pair);
  entries_.resize(pruned_size_ = 0);
}

void order_rows(PairTable& table) {
  if (table.options.top == 0) {
    sort_for_listing(table.rows);
  } else {
    table.rows = best_partners(table, table.options.top);
  }
}

Buffer<Pair> best_partners(const PairTable& table, size_t most) {
  Ranking ranking(table, Ranking::Scope::kEachItem, most);
  for (const Pair pair : table.rows) ranking.offer_both_ways(pair);
  Buffer<Pair> best;
  ranking.take(best);
  return best;
}

Buffer<Pair> strongest_pairs(const PairTable& table, size_t most) {
  Ranking ranking(table, Ranking::Scope::kOverall, most);
  for (const Pair pair : table.rows) ranking.offer(pair);
  Buffer<Pair> best;
  ranking.take(best);
  return best;
}

}  // namespace thresher
