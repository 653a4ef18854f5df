#pragma once

#include <cstddef>
#include <span>

#include "base/sink.h"
#include "output/json_writer.h"
#include "pairs/pair_table.h"

namespace thresher {

inline constexpr size_t kReportedPairs = 1000;

// What pairsView() of web/pairs.js draws: the table's totals, and `strongest`, some of its pairs.
void put_pairs_view(JsonWriter& json, const PairTable& table, std::span<const Pair> strongest);

void write_pairs_page(Sink& out, const PairTable& table, std::span<const Pair> strongest);

}  // namespace thresher
