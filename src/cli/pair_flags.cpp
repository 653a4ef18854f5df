#include "cli/pair_flags.h"

#include <cstdlib>

#include "base/units.h"
#include "pairs/basket_stages.h"
#include "pairs/pair_rows.h"

namespace thresher {

void declare_basket_files(Flags& flags, InputOptions& input) {
  flags
      .add("INPUT", "", "Files, folders, or - for standard input",
           [&input](const std::string& path) {
             // A message about a missing file would show the password.
             if (path.starts_with("redis://")) throw Error("give a Redis URL after --redis");
             input.paths.push_back(path);
           })
      .repeats = true;
}

void declare_basket_input(Flags& flags, InputOptions& input, BasketOptions& baskets) {
  flags.group("Input");
  flags.choice("--input-format", "Default: by extension, else by the opening lines", kInputFormats,
               input.format);
  flags.text("--order-field", "FIELD", "The field with the order's id, by name or number",
             input.id_field);
  flags.add("--item-field", "FIELD", "The field with the item, such as 3 or lines.sku",
            [&input](const std::string& field) { input.text_fields = {field}; });
  flags.add("--item-separator", "TEXT", "Cut each line or cell into items at this text",
            [&input, &baskets](const std::string& separator) {
              baskets.separator = separator;
              input.cells_are_lists = !separator.empty();
            });
  flags.yes_or_no("--header", "Whether a table has a header row", input.header);
  flags.text("--encoding", "NAME", "Such as windows-1252 (default UTF-8)", input.encoding);
}

void declare_basket_errors(Flags& flags, InputOptions& input, BasketOptions& baskets) {
  flags.add("--on-error", "stop|skip", "What a record that cannot be read does (default stop)",
            [&input, &baskets](const std::string& typed) {
              if (typed != "stop" && typed != "skip") {
                throw Error("'{}' is not one of stop|skip", typed);
              }
              input.skip_errors = baskets.skip_errors = typed == "skip";
            });
}

void declare_pair_thresholds(Flags& flags, PairOptions& options) {
  flags.group("Pairs");
  flags.count("--min-count", "The fewest orders that hold a pair (default 2)", options.min_count);
  flags.real("--min-support", "The least share of orders that hold a pair", options.min_support, 0,
             1);
  flags.real("--min-confidence", "The least confidence, in either direction",
             options.min_confidence, 0, 1);
  flags.real("--min-lift", "The least lift", options.min_lift, 0, 1e12);
}

void declare_pair_options(Flags& flags, PairOptions& options, PairLayout& layout,
                          std::string top_help, std::string layout_help) {
  declare_pair_thresholds(flags, options);
  flags.count("--top", std::move(top_help), options.top, 1);
  flags.choice("--measures", "storm: support is a share of all pairs' counts, not of orders",
               kMeasureSets, options.measures);
  flags.choice("--layout", std::move(layout_help), kPairLayouts, layout);
  flags.preset("storm",
               "--measures storm --layout storm --min-count 1 --min-support 0.01 "
               "--min-confidence 0.01");
}

RowLayout pair_layout(RowFormat format, PairLayout layout) {
  return pair_layout(format, layout != PairLayout::kStorm || format == RowFormat::kTable);
}

void note_stray_items(Job& job) {
  const uint64_t strays = job.runner().totals()[counter::kStrayItems];
  if (strays != 0)
    job.note(fmt::format("Skipped {} without an order", format_count(strays, "item")));
}

void RedisFlags::declare(Flags& flags, std::string help, bool with_prefix) {
  flags.group("Redis");
  flags.add("--redis", "URL",
            std::move(help) +
                ": redis://[user:password@]host:port/db, unix://PATH, or env for "
                "the value of REDIS_URL",
            [this](const std::string& typed) {
              const char* const text = typed == "env" ? std::getenv("REDIS_URL") : typed.c_str();
              if (text == nullptr) throw Error("REDIS_URL is not set");
              url = RedisUrl::parse(text);
            });
  flags.text("--queue", "KEY", "The list of orders (default orders)", queue);
  if (!with_prefix) return;
  flags.text("--prefix", "TEXT", "Starts thresher's own keys (default thresher:QUEUE:)", prefix);
}

}  // namespace thresher
