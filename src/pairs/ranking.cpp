#include "pairs/ranking.h"

#include <algorithm>
#include <tuple>

#include "base/encoding.h"

namespace thresher {
namespace {

constexpr size_t kLeastToPrune = size_t{1} << 15;

}  // namespace

void sort_for_listing(std::span<Pair> pairs) {
  std::ranges::sort(pairs, {}, [](Pair pair) {
    return (__uint128_t{~pair.count} << 64) | (uint64_t{pair.a} << 32) | pair.b;
  });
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
  const auto group_of = [this](const Entry& entry) {
    return scope_ == Scope::kEachItem ? entry.pair.a : 0;
  };
  std::ranges::sort(entries_, {}, [&](const Entry& entry) {
    return std::tuple(group_of(entry), -entry.strength, entry.pair.a, entry.pair.b);
  });
  size_t kept = 0;
  for (const Entry entry : entries_) {
    if (kept < most_ || group_of(entries_[kept - most_]) != group_of(entry)) {
      entries_[kept++] = entry;
    }
  }
  entries_.resize(pruned_size_ = kept);
}

void Ranking::take(Buffer<Pair>& out) {
  prune();
  for (const Entry& entry : entries_) out.push_back(entry.pair);
  entries_.resize(pruned_size_ = 0);
}

void order_rows(PairTable& table) {
  if (table.options.top == 0) return sort_for_listing(table.rows);
  table.rows = best_partners(table, table.options.top);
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
