#pragma once

#include "base/sink.h"
#include "output/row_writer.h"
#include "pairs/pair_table.h"

namespace thresher {

// a b count support confidence_ab confidence_ba lift llr.
RowLayout pair_layout(RowFormat format, bool header = true);

void put_pair(RowWriter& row, const PairTable& table, Pair pair);

// A whole listing of the table's rows.
void write_pairs(const PairTable& table, const RowLayout& layout, Sink& out);

}  // namespace thresher
