#pragma once

#include "input/input_options.h"

namespace thresher {

// What has the readers find baskets. Add the paths; --item-field goes in text_fields and
// --order-field in id_field.
InputOptions basket_input();

// The same for a job that passes orders on, and so wants their plain `id` too. To one that counts
// a table's rows, `id` is as likely to number the rows as the orders.
InputOptions order_input();

}  // namespace thresher
