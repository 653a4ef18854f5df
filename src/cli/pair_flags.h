// The flags that pairs, watch and orders share.
#pragma once

#include <string>

#include "cli/flags.h"
#include "cli/job.h"
#include "input/input_options.h"
#include "live/publication.h"
#include "live/redis_keys.h"
#include "live/redis_url.h"
#include "pairs/pair_options.h"

namespace thresher {

// INPUT operands, which may be left out.
void declare_basket_files(Flags& flags, InputOptions& input);
// The flags that say how to find baskets in records.
void declare_basket_input(Flags& flags, InputOptions& input, BasketOptions& baskets);
// --on-error.
void declare_basket_errors(Flags& flags, InputOptions& input, BasketOptions& baskets);

void declare_pair_thresholds(Flags& flags, PairOptions& options);
// The thresholds, --top, --layout and the preset.
void declare_pair_options(Flags& flags, PairOptions& options, PairLayout& layout,
                          std::string top_help, std::string layout_help);

RowLayout pair_layout(RowFormat format, PairLayout layout);

// Tells of the rows that --on-error skip passed over for naming no order.
void note_stray_items(Job& job);

struct RedisFlags {
  std::optional<RedisUrl> url;
  std::string queue = "orders";
  std::string prefix;

  void declare(Flags& flags, std::string help, bool with_prefix = true);
  RedisKeys keys() const { return {queue, prefix}; }
};

}  // namespace thresher
