// Baskets from records of any layout. Whole baskets are passed on by the map stage. Rows of one
// item each are gathered by order in a shuffle, and passed on by a reduce stage after it.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/stage.h"
#include "pairs/baskets.h"
#include "pairs/pair_options.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kOrders = "orders";
inline constexpr std::string_view kStrayItems = "items_without_order";  // Passed over.
}  // namespace counter

// Held to the rules of a Mapper.
class BasketConsumer {
 public:
  virtual ~BasketConsumer() = default;
  virtual void take(const Baskets& baskets, Task& task) = 0;
};

struct BasketStage {
  std::string_view name;
  std::function<std::unique_ptr<BasketConsumer>()> make_consumer;
  std::vector<Sink*> outputs;
  bool keep_ids = false;
};

// Gives consumers the whole baskets in input order, and then the gathered ones in byte order of
// their ids. Returns the counters of both stages.
Counters read_baskets(Runner& runner, const BasketOptions& options, const BasketStage& stage);

}  // namespace thresher
