// Items that are bought together, among the baskets that a runner reads. The items that could be in
// a passing pair must fit in memory; baskets and pairs need not.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/stage.h"
#include "output/row_format.h"
#include "pairs/pair_table.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kItems = "items";
inline constexpr std::string_view kPairs = "pairs";  // That pass.
inline constexpr std::string_view kPairRows = "rows";
}  // namespace counter

// Writes the rows, in a layout from pair_layout(). Those of the table that it returns are instead
// the `strongest` pairs that pass, strongest first.
PairTable list_pairs(Runner& runner, const BasketOptions& baskets, const PairOptions& options,
                     const RowLayout& layout, Sink& out, size_t strongest = 0);

}  // namespace thresher
