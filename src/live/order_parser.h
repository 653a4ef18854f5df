#pragma once

#include <memory>
#include <string_view>

#include "input/input_options.h"
#include "pairs/basket_builder.h"

namespace thresher {

// Adds a record that must be a whole order, with its id only if it has one of its own. Throws
// BadRecord, adding nothing, for any other that is not blank.
void add_order(const Record& record, const BasketOptions& options, BasketBuilder& builder);

// Reads the JSON orders of a queue by the rules for those in a file. Not thread-safe.
class OrderParser {
 public:
  // Of `input`, only the fields count.
  OrderParser(InputOptions input, BasketOptions options);
  ~OrderParser();
  OrderParser(const OrderParser&) = delete;
  OrderParser& operator=(const OrderParser&) = delete;

  // Throws BadRecord, adding nothing, for what is not an order.
  void add(std::string_view json, BasketBuilder& builder);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace thresher
