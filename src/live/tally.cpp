#include "live/tally.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "base/encoding.h"
#include "pairs/ranking.h"

namespace thresher {
namespace {

constexpr uint32_t kNoItem = UINT32_MAX;
constexpr size_t kLeastToMerge = size_t{1} << 18;
constexpr size_t kChunkSize = 256 * kKiB;

// The first byte of a saved chunk.
constexpr char kTotalsChunk = 'T';
constexpr char kItemsChunk = 'I';
constexpr char kPairsChunk = 'P';

uint32_t lesser_of(uint64_t key) { return static_cast<uint32_t>(key >> 32); }
uint32_t greater_of(uint64_t key) { return static_cast<uint32_t>(key); }

[[noreturn]] void throw_damaged() { throw DamagedData("the saved totals are damaged"); }

}  // namespace

void Tally::add(const Baskets& baskets, std::span<const uint32_t> except) {
  Buffer<uint32_t> numbers(baskets.names.size(), kNoItem);
  Buffer<uint32_t> basket;
  for (size_t index = 0; index < baskets.size(); ++index) {
    if (!except.empty() && except.front() == index) {
      except = except.subspan(1);
      continue;
    }
    basket.clear();
    for (const uint32_t item : baskets[index]) {
      if (numbers[item] == kNoItem) numbers[item] = number(items_.intern(baskets.names[item]));
      basket.push_back(numbers[item]);
    }
    add_basket(basket);
  }
}

void Tally::add_basket(std::span<const uint32_t> items) {
  ++totals_.orders;
  totals_.items = items_.size();
  totals_.pair_occurrences += pairs_among(items.size());
  item_counts_.resize(items_.size(), 0);
  for (size_t index = 0; index < items.size(); ++index) {
    const uint32_t item = items[index];
    ++item_counts_[item];
    uint64_t* out = waiting_.extend(index);
    for (const uint32_t other : items.first(index)) {
      *out++ = (uint64_t{std::min(item, other)} << 32) | std::max(item, other);
    }
    if (waiting_.size() >= kLeastToMerge + (pairs_.size() / 2)) settle();
  }
}

// Adds to the pairs that are known, and then merges the new ones in from the back, in place.
void Tally::settle() {
  if (waiting_.empty()) return;
  hwy::Sorter()(waiting_.data(), waiting_.size(), hwy::SortAscending());
  Buffer<PairCount> added;
  PairCount* known = pairs_.begin();
  for (const uint64_t key : waiting_) {
    while (known != pairs_.end() && known->key < key) ++known;
    if (known != pairs_.end() && known->key == key) {
      ++known->count;
    } else if (!added.empty() && added.back().key == key) {
      ++added.back().count;
    } else {
      added.push_back({key, 1});
    }
  }
  waiting_.clear();
  size_t old = pairs_.size();
  pairs_.extend(added.size());
  for (size_t left = added.size(); left > 0;) {
    PairCount& place = pairs_[old + left - 1];
    place = old > 0 && pairs_[old - 1].key > added[left - 1].key ? pairs_[--old] : added[--left];
  }
}

PairTable Tally::passing(const PairOptions& options) {
  settle();
  PairTable table{.options = options, .totals = totals_};
  Buffer<std::string_view> names;
  for (uint32_t item = 0; item < items_.size(); ++item) names.push_back(items_[TermId{item}]);
  Buffer<uint32_t> ranks;
  table.items.assign(names, item_counts_, &ranks);
  const uint64_t least = table.least_count();
  for (const auto [key, count] : pairs_) {
    table.verdict.best_count = std::max(table.verdict.best_count, count);
    if (count < least) continue;
    const auto [a, b] = std::minmax(ranks[lesser_of(key)], ranks[greater_of(key)]);
    if (table.judge({a, b, count}, table.verdict)) table.rows.push_back({a, b, count});
  }
  return table;
}

PairTable Tally::table(const PairOptions& options) {
  PairTable table = passing(options);
  order_rows(table);
  return table;
}

void Tally::save(const std::function<void(std::string_view)>& write_chunk) {
  settle();
  Bytes chunk(1, kTotalsChunk);
  for (const uint64_t total : {totals_.orders, totals_.items, totals_.pair_occurrences}) {
    put_varint(chunk, total);
  }
  const auto start = [&](char kind) {
    write_chunk(view(chunk));
    chunk.assign(1, kind);
  };
  for (uint32_t item = 0; item < items_.size(); ++item) {
    if (item == 0 || chunk.size() >= kChunkSize) start(kItemsChunk);
    put_string(chunk, items_[TermId{item}]);
    put_varint(chunk, item_counts_[item]);
  }
  uint64_t previous = 0;
  for (const auto [key, count] : pairs_) {
    if (chunk[0] != kPairsChunk || chunk.size() >= kChunkSize) start(kPairsChunk);
    put_varint(chunk, key - std::exchange(previous, key));
    put_varint(chunk, count);
  }
  write_chunk(view(chunk));
}

void Tally::load(std::string_view chunk) {
  ByteReader reader(chunk);
  const char kind = reader.fixed<char>();
  if (kind == kTotalsChunk) totals_ = {reader.varint(), reader.varint(), reader.varint()};
  while (kind == kItemsChunk && !reader.empty()) {
    if (number(items_.intern(reader.string())) != item_counts_.size()) throw_damaged();
    item_counts_.push_back(reader.varint());
  }
  while (kind == kPairsChunk && !reader.empty()) {
    const uint64_t previous = pairs_.empty() ? 0 : pairs_.back().key;
    const uint64_t key = previous + reader.varint();
    if (key <= previous || lesser_of(key) >= greater_of(key) || greater_of(key) >= items_.size()) {
      throw_damaged();
    }
    pairs_.push_back({key, reader.varint()});
  }
  if (!reader.empty()) throw_damaged();
}

void Tally::end_load() const {
  uint64_t occurrences = 0;
  for (const PairCount& pair : pairs_) occurrences += pair.count;
  if (occurrences != totals_.pair_occurrences || items_.size() != totals_.items) throw_damaged();
}

}  // namespace thresher
