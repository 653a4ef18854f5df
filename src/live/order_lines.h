// Orders as `watch` takes them, a line each: {"id":"…","items":[{"name":"tea","count":1},…]}.
#pragma once

#include <cstdint>

#include "base/sink.h"
#include "engine/stage.h"
#include "pairs/pair_options.h"

namespace thresher {

// Writes the baskets that `runner` reads, whole lines at a time. One without an id is named by its
// place and a digest of all orders up to it, so that the same input gives the same ids, and another
// input under the same name does not.
void write_orders(Runner& runner, const BasketOptions& options, Sink& out);

struct GeneratorOptions {
  uint64_t orders = 1000;
  uint64_t seed = 0;
  uint32_t items = 1000;  // In the catalogue.
  uint32_t smallest_basket = 1;
  uint32_t largest_basket = 8;
  double skew = 0.9;       // The exponent of Zipf's law, by which items are drawn.
  double affinity = 0.25;  // The chance that an item brings its companion along.
};

// Writes made-up orders, whole lines at a time. The same options give the same ones.
void generate_orders(const GeneratorOptions& options, Sink& out);

}  // namespace thresher
