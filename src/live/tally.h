#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "pairs/baskets.h"
#include "pairs/pair_table.h"
#include "text/vocabulary.h"

namespace thresher {

// The running counts of all items and all pairs, in memory: 16 bytes a pair. Not thread-safe.
class Tally {
 public:
  // Leaves out the baskets whose indices, in rising order, are in `except`.
  void add(const Baskets& baskets, std::span<const uint32_t> except = {});
  uint64_t orders() const { return totals_.orders; }

  // What `pairs` finds in the same orders.
  PairTable table(const PairOptions& options);
  // The pairs that pass, in no order and whatever options.top is.
  PairTable passing(const PairOptions& options);

  // The counts as chunks of about 256 KiB.
  void save(const std::function<void(std::string_view)>& write_chunk);
  // Gives an empty tally the saved chunks in turn, and then ends. Throws DamagedData.
  void load(std::string_view chunk);
  void end_load() const;

 private:
  struct PairCount {
    uint64_t key;  // The lesser item's number, then the greater's.
    uint64_t count;
  };

  void add_basket(std::span<const uint32_t> items);
  void settle();

  BasketTotals totals_;
  Vocabulary items_;
  Buffer<uint64_t> item_counts_;
  Buffer<PairCount> pairs_;   // By key.
  Buffer<uint64_t> waiting_;  // Keys that are yet to be merged into those.
};

}  // namespace thresher
