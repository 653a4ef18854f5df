#include "base/units.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/pair_flags.h"
#include "live/live_counts.h"
#include "pairs/basket_input.h"
#include "pairs/basket_stages.h"
#include "pairs/find_pairs.h"
#include "pairs/pair_rows.h"
#include "pairs/ranking.h"
#include "report/pairs_page.h"

namespace thresher {
namespace {

class PairsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_basket_files(flags, input_);
    declare_basket_input(flags, input_, baskets_);
    declare_basket_errors(flags, input_, baskets_);
    declare_pair_options(flags, options_, layout_, "List each item's N best partners instead",
                         "storm: no header row");
    job_.declare_rows(flags);
    flags.text("--report", "X.html", "Also write a page with a graph and a table", report_).use =
        PathUse::kWritten;
    redis_.declare(flags, "Instead of INPUT, the counts of `watch`");
    job_.declare_resources(flags);
    job_.declare_cluster(flags, invocation);
  }

  ExitStatus run() override {
    if (input_.paths.empty() != redis_.url.has_value()) {
      throw Error("give either INPUT or --redis; see 'thresher pairs --help'");
    }
    if (redis_.url && job_.hadoop) throw Error("--hadoop reads files; leave it out with --redis");
    if (report_ == job_.output) throw Error("--report and the rows need different files");
    Job job(job_);
    const RowLayout layout = pair_layout(job_.row_format(), layout_);
    job.uses_ids = false;
    if (!redis_.url) job.read(input_, {report_});
    File* const report = report_.empty() ? nullptr : &job.files().add(report_);
    const PairTable table = redis_.url ? list_live(job, layout)
                                       : list_pairs(job.runner(), baskets_, options_, layout,
                                                    job.results(), report ? kReportedPairs : 0);
    if (report != nullptr) write_pairs_page(*report, table, table.rows);
    summarise(job, table);
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  // As list_pairs.
  PairTable list_live(Job& job, const RowLayout& layout) const {
    LiveCounts counts(*redis_.url, redis_.keys());
    counts.refresh();
    PairTable table = counts.tally().passing(options_);
    Buffer<Pair> strongest;
    if (!report_.empty()) strongest = strongest_pairs(table, kReportedPairs);
    order_rows(table);
    write_pairs(table, layout, job.results());

    Counters& totals = job.runner().totals();
    totals.add(counter::kDocuments, table.totals.orders);
    totals.add(counter::kOrders, table.totals.orders);
    totals.add(counter::kItems, table.totals.items);
    totals.add(counter::kPairs, table.verdict.passed);
    totals.add(counter::kPairRows, table.rows.size());
    table.rows = std::move(strongest);
    return table;
  }

  void summarise(Job& job, const PairTable& table) const {
    const Counters& totals = job.runner().totals();
    job.record_noun = redis_.url ? "order" : "record";
    note_stray_items(job);
    job.note(fmt::format("Found {} among {} in {}", format_count(table.verdict.passed, "pair"),
                         format_count(table.totals.items, "item"),
                         format_count(table.totals.orders, "order")));
    if (totals[counter::kPairRows] == 0) job.note(table.why_empty());
  }

  InputOptions input_ = basket_input();
  BasketOptions baskets_;
  PairOptions options_;
  PairLayout layout_ = PairLayout::kStandard;
  JobFlags job_;
  RedisFlags redis_;
  std::string report_;
};

const Registration kPairs({
    .place = 110,
    .name = "pairs",
    .summary = "Items that are bought together",
    .examples =
        "thresher pairs baskets.csv --min-count 20 --report pairs.html\n"
        "thresher pairs sales.csv --order-field InvoiceNo --item-field Description --top 5\n"
        "thresher pairs --redis redis://localhost:6379/0 --min-lift 2",
    .make = make_command<PairsCommand>,
});

}  // namespace
}  // namespace thresher
