#include "pairs/basket_input.h"

namespace thresher {

InputOptions basket_input() {
  InputOptions input;
  input.read_titles = false;
  input.named_text_is_lines = true;
  input.rows_are_lists = true;
  input.text_names = {"item",
                      "--item-field",
                      {"items.name", "items.sku", "items.id", "item", "product", "sku", "item_name",
                       "product_name", "item_id", "product_id", "stock_code", "items", "products"}};
  input.id_names = {
      "order",
      "--order-field",
      {"order_id", "order", "order_no", "order_number", "transaction_id", "transaction",
       "transaction_no", "invoice", "invoice_no", "invoice_id", "invoice_number", "basket_id"}};
  input.label_names.usual = {};
  return input;
}

InputOptions order_input() {
  InputOptions input = basket_input();
  input.id_names.usual.emplace_back("id");
  return input;
}

}  // namespace thresher
