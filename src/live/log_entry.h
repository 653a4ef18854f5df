// A batch of baskets as it stands in the log, until it is folded into the totals.
#pragma once

#include <string_view>

#include "live/tally.h"

namespace thresher {

// All but the entry's opening, the list of duplicates, which Redis adds as it commits.
Bytes encode_baskets(const Baskets& baskets);

// Throws DamagedData.
void add_log_entry(std::string_view entry, Tally& tally);

}  // namespace thresher
