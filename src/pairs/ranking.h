// The orders in which pairs are shown.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "pairs/pair_table.h"

namespace thresher {

// The order of the listing: by falling count, then a, then b.
void sort_for_listing(Buffer<Pair>& pairs);

// A pair as a key that sorts in that order, and back.
using ListingKey = std::array<char, 16>;
ListingKey listing_key(Pair pair);
Pair pair_of_listing_key(std::string_view key);

// Keeps the best of the pairs that it is offered, in bounded memory: the strongest overall, or for
// each item its best partners. Strength is the log-likelihood ratio, negated unless the lift is
// above 1; ties go to the first in byte order. Offering the results of several rankings to another
// gives the result of one ranking of everything.
class Ranking {
 public:
  enum class Scope : uint8_t { kOverall, kEachItem };

  // `table` has the items and totals, and outlives the ranking. `most` is at least 1.
  Ranking(const PairTable& table, Scope scope, size_t most)
      : table_(table), scope_(scope), most_(most) {}

  // For kEachItem, b is a candidate partner of a, and one that does not attract it is ignored.
  void offer(Pair pair);
  void offer_both_ways(Pair pair);
  size_t size() const { return entries_.size(); }

  // Appends the best, by item for kEachItem and then best first, and starts afresh.
  void take(Buffer<Pair>& out);

 private:
  struct Entry {
    Pair pair;
    double strength;
  };

  void add(Entry entry);
  void prune();
  void sort_by_item();

  const PairTable& table_;
  Scope scope_;
  size_t most_;
  Buffer<Entry> entries_;
  size_t pruned_size_ = 0;
};

// Takes a table whose rows are the passing pairs in any order, and makes them what PairTable says.
void order_rows(PairTable& table);

// These choose among a table's rows, which must be the passing pairs.
Buffer<Pair> best_partners(const PairTable& table, size_t most);
Buffer<Pair> strongest_pairs(const PairTable& table, size_t most);

}  // namespace thresher
