#include "live/publication.h"

#include <fmt/compile.h>

#include "live/tally.h"
#include "pairs/pair_rows.h"
#include "pairs/ranking.h"

namespace thresher {
namespace {

constexpr uint32_t kUsualPartners = 10;

enum StandardHash : uint8_t { kPairs, kPartners, kSummary };
enum StormHash : uint8_t { kItemCounts, kSupports, kConfidences, kRecommended };

// "first:second", with a backslash before any colon or backslash in the names.
void set_pair_field(std::string& field, std::string_view first, std::string_view second) {
  const auto append = [&field](std::string_view name) {
    for (const char byte : name) {
      if (byte == ':' || byte == '\\') field.push_back('\\');
      field.push_back(byte);
    }
  };
  field.clear();
  append(first);
  field.push_back(':');
  append(second);
}

void write_passing(const PairTable& table, const PutField& put) {
  std::string field;
  Bytes json;
  RowWriter row(pair_layout(RowFormat::kJsonLines), json);
  for (const Pair pair : table.rows) {
    set_pair_field(field, table.items.name(pair.a), table.items.name(pair.b));
    json.clear();
    put_pair(row, table, pair);
    put(kPairs, field, view(json).substr(0, json.size() - 1));
  }
}

void write_partners(const PairTable& table, const PutField& put) {
  const Buffer<Pair> partners =
      best_partners(table, table.options.top != 0 ? table.options.top : kUsualPartners);
  Bytes json(1, '[');
  RowWriter row({RowFormat::kJsonLines, {{"item"}, {"count"}, {"confidence"}, {"lift"}, {"llr"}}},
                json);
  for (size_t index = 0; index < partners.size(); ++index) {
    const Pair pair = partners[index];
    row.text(table.items.name(pair.b)).integer(pair.count).real(table.confidence_ab(pair));
    row.real(table.lift(pair)).real(table.llr(pair));
    const bool is_last = index + 1 == partners.size() || partners[index + 1].a != pair.a;
    json.back() = is_last ? ']' : ',';  // In place of the line end.
    if (!is_last) continue;
    put(kPartners, table.items.name(pair.a), view(json));
    json.resize(1);
  }
}

void write_standard(Tally& tally, const PairOptions& options, const PutField& put) {
  const PairTable table = tally.passing(options);
  write_passing(table, put);
  write_partners(table, put);
  put(kSummary, "orders", std::to_string(table.totals.orders));
  put(kSummary, "items", std::to_string(table.totals.items));
  put(kSummary, "pairs", std::to_string(table.rows.size()));
}

void write_storm(Tally& tally, const PairOptions& options, const PutField& put) {
  PairTable table = tally.passing({.min_count = 1});
  table.options = options;
  for (uint32_t item = 0; item < table.items.size(); ++item) {
    put(kItemCounts, table.items.name(item), std::to_string(table.items.count(item)));
  }
  const uint64_t least = table.least_count();
  std::string field;
  std::array<char, 64> digits{};
  for (const Pair pair : table.rows) {
    set_pair_field(field, table.items.name(pair.b), table.items.name(pair.a));
    char* const middle =
        fmt::format_to(digits.data(), FMT_COMPILE("{}"), table.support(pair.count));
    char* const end = fmt::format_to(middle, FMT_COMPILE("{}"), table.confidence(pair));
    const std::string_view support(digits.data(), middle);
    const std::string_view confidence(middle, end);
    put(kSupports, field, support);
    put(kConfidences, field, confidence);
    if (pair.count < least || !table.judge(pair, table.verdict)) continue;
    put(kRecommended, field,
        fmt::format(R"({{"confidence":{},"support":{}}})", confidence, support));
  }
}

}  // namespace

std::vector<std::string> published_keys(const RedisKeys& keys, PairLayout layout) {
  if (layout == PairLayout::kStorm) {
    return {"itemCounts", "supports", "confidences", "recommendedPairs"};
  }
  return {keys.own("pairs"), keys.own("partners"), keys.own("summary")};
}

void write_publication(Tally& tally, const PairOptions& options, PairLayout layout,
                       const PutField& put) {
  (layout == PairLayout::kStorm ? write_storm : write_standard)(tally, options, put);
}

}  // namespace thresher
