#include "pairs/pair_rows.h"

#include "output/row_sink.h"

namespace thresher {

RowLayout pair_layout(RowFormat format, bool header) {
  return {format,
          {{"a"},
           {"b"},
           {"count", ColumnType::kInteger},
           {"support", ColumnType::kReal},
           {"confidence_ab", ColumnType::kReal},
           {"confidence_ba", ColumnType::kReal},
           {"lift", ColumnType::kReal},
           {"llr", ColumnType::kReal}},
          header};
}

void put_pair(RowWriter& row, const PairTable& table, Pair pair) {
  row.text(table.items.name(pair.a)).text(table.items.name(pair.b)).integer(pair.count);
  row.real(table.support(pair.count)).real(table.confidence_ab(pair));
  row.real(table.confidence_ba(pair)).real(table.lift(pair)).real(table.llr(pair));
}

void write_pairs(const PairTable& table, const RowLayout& layout, Sink& out) {
  const std::unique_ptr<RowSink> sink = make_row_sink(layout, out);
  Bytes rows;
  RowWriter row(layout, rows);
  for (const Pair pair : table.rows) {
    put_pair(row, table, pair);
    if (rows.size() < kMiB) continue;
    sink->write(view(rows));
    rows.clear();
  }
  sink->write(view(rows));
  sink->finish();
}

}  // namespace thresher
