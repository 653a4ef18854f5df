// The first stages of `pairs`: count the items, and keep the baskets for a second pass.
#pragma once

#include <memory>
#include <string_view>

#include "engine/stage.h"
#include "pairs/pair_table.h"

namespace thresher {

struct CountedItems {
  BasketTotals totals;  // Without the number of items.
  // Each batch's items as in KeptBaskets, under a key made from the hash of their names.
  std::unique_ptr<Shuffle> items;
  // Batches of baskets, each as one payload: see KeptBaskets.
  std::unique_ptr<Shuffle> batches;
};

// A batch of baskets, inverted. Numbers in `sizes` and `holders` are uint16_t.
struct KeptBaskets {
  explicit KeptBaskets(std::string_view payload);

  std::string_view sizes;    // Of each basket.
  std::string_view holders;  // The baskets that hold each item, item after item.
  std::string_view items;    // Each a string and its number of holders as a varint.
};

CountedItems count_items(Runner& runner, const BasketOptions& options);

// Fills the table with the items that are in at least `least_count` orders, and counts all items.
void choose_items(Runner& runner, Shuffle& items, uint64_t least_count, PairTable& table);

}  // namespace thresher
