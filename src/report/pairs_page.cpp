#include "report/pairs_page.h"

#include "report/page.h"

namespace thresher {

void put_pairs_view(JsonWriter& json, const PairTable& table, std::span<const Pair> strongest) {
  json.begin_object().key("orders").integer(table.totals.orders);
  json.key("items").integer(table.totals.items).key("passed").integer(table.verdict.passed);
  if (table.verdict.passed == 0) json.key("note").text(table.why_empty());
  json.key("pairs").begin_array();
  for (const Pair pair : strongest) {
    json.begin_object();
    json.key("a").text(table.items.name(pair.a)).key("b").text(table.items.name(pair.b));
    json.key("count").integer(pair.count).key("support").real(table.support(pair.count));
    json.key("confidence_ab").real(table.confidence_ab(pair));
    json.key("confidence_ba").real(table.confidence_ba(pair));
    json.key("lift").real(table.lift(pair)).key("llr").real(table.llr(pair));
    json.key("count_a").integer(table.items.count(pair.a));
    json.key("count_b").integer(table.items.count(pair.b));
    json.end_object();
  }
  json.end_array().end_object();
}

void write_pairs_page(Sink& out, const PairTable& table, std::span<const Pair> strongest) {
  Bytes data;
  JsonWriter json(data);
  put_pairs_view(json, table, strongest);
  write_page(out,
             {.title = "Items bought together",
              .files = {"table.js", "graph.js", "graph.css", "pairs.js", "pairs_report.js"}},
             view(data));
}

}  // namespace thresher
