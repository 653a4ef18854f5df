#include <stop_token>

#include "base/units.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/pair_flags.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "input/open_files.h"
#include "live/watch_queue.h"
#include "live/watch_stream.h"
#include "pairs/pair_rows.h"

namespace thresher {
namespace {

using std::chrono::milliseconds;
using Seconds = std::chrono::duration<double>;

milliseconds parse_duration(const std::string& text) {
  constexpr auto kUnits = std::to_array<Named<double>>(
      {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"d", 86400e3}});
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  for (const auto& [unit, size] : kUnits) {
    if (digits == 0 || std::string_view(text).substr(digits) != unit) continue;
    constexpr double kLongest = 3650 * 86400e3;
    const double number = parse_real(text.substr(0, digits), 1 / size, kLongest / size);
    return std::chrono::round<milliseconds>(
        std::chrono::duration<double, std::milli>(number * size));
  }
  throw Error("'{}' is not a duration such as 500ms, 5s, 10m, 24h or 7d", text);
}

class WatchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    // Without it, the parser's complaint about a stray URL would show the password.
    flags
        .add("INPUT", "", "Only -, for standard input, which is the default",
             [](const std::string& typed) {
               if (typed == "-") return;
               throw Error("give a URL after --redis, or pipe files in through thresher orders");
             })
        .repeats = true;
    flags.add("--every", "DURATION", "The time between ticks (default 5s)",
              [this](const std::string& typed) { options_.every = parse_duration(typed); });
    flags.add("--dedupe", "DURATION", "Count an order's id once within this time, such as 24h",
              [this](const std::string& typed) { options_.dedupe = parse_duration(typed); });
    redis_.declare(flags, "Instead of standard input");
    flags.toggle("--drain", "Publish and exit once every waiting order is counted", options_.drain);
    flags.toggle("--replace", "Overwrite keys that thresher did not write", options_.replace);
    declare_basket_input(flags, options_.input, options_.baskets);
    declare_pair_options(flags, options_.pairs, options_.layout,
                         "Each item's N best partners (in Redis, by default 10)",
                         "storm: publish the four hashes of the Storm design");
    job_.declare_rows(flags);
    flags.text("--stats", "FILE", "At the end, write this worker's counters as JSON", job_.stats)
        .use = PathUse::kWritten;
    flags.toggle("-q,--quiet", "No summary; faults are still logged", job_.quiet);
  }

  ExitStatus run() override {
    if (redis_.url && (job_.output != "-" || job_.format)) {
      throw Error("with --redis the results go to Redis; 'thresher pairs --redis' prints them");
    }
    OutputFiles files;
    File* const stats = job_.stats.empty() ? nullptr : &files.add(job_.stats);
    const auto start = std::chrono::steady_clock::now();
    const std::stop_source stop;
    on_stop_signal([source = stop]() mutable { source.request_stop(); });
    const WatchCounts counts =
        redis_.url ? from_queue(stop.get_token()) : from_pipe(stop.get_token());
    const double seconds = Seconds(std::chrono::steady_clock::now() - start).count();
    const double longest = Seconds(counts.longest_tick).count();
    if (stats != nullptr) {
      stats->write(fmt::format(
          "{{\n  \"documents\": {},\n  \"orders\": {},\n  \"duplicates\": {},\n  \"skipped\": {},\n"
          "  \"ticks\": {},\n  \"longest_tick_seconds\": {:.6f},\n  \"seconds\": {:.6f}\n}}\n",
          counts.orders + counts.duplicates + counts.unreadable, counts.orders, counts.duplicates,
          counts.unreadable, counts.ticks, longest, seconds));
    }
    files.commit();
    tell(fmt::format("Counted {} in {:.2f} s ({}, {} unreadable); {}, the longest {:.3f} s",
                     format_count(counts.orders, "order"), seconds,
                     format_count(counts.duplicates, "duplicate"), format_count(counts.unreadable),
                     format_count(counts.ticks, "tick"), longest));
    return ExitStatus::kDone;
  }

 private:
  void tell(std::string_view line) const {
    if (!job_.quiet) print_message(line);
  }

  WatchCounts from_queue(const std::stop_token& stop) {
    options_.keys = redis_.keys();
    tell(fmt::format("Watching the list \"{}\" at {}", redis_.queue, redis_.url->name()));
    return watch_queue(*redis_.url, options_, print_message, stop);
  }

  WatchCounts from_pipe(const std::stop_token& stop) {
    const RowLayout layout = pair_layout(job_.row_format(), options_.layout);
    options_.input.paths = {"-"};
    options_.input.live = options_.input.skip_errors = true;
    const auto publish = [&, is_first = true](const PairTable& table) mutable {
      OutputFiles files;
      File& out = files.add(job_.output);
      if (!std::exchange(is_first, false) && job_.output == "-") out.write("\n");
      write_pairs(table, layout, out);
      files.commit();
      if (table.rows.empty()) tell(table.why_empty());
    };
    const std::array outputs = {job_.output, job_.stats};
    return watch_stream(open_files(options_.input, outputs), options_, print_message, publish,
                        stop);
  }

  WatchOptions options_;
  RedisFlags redis_;
  JobFlags job_;
};

const Registration kWatch({
    .place = 120,
    .name = "watch",
    .summary = "Items that are bought together, live from a Redis queue or standard input",
    .examples = "thresher watch --redis redis://localhost:6379/0 --dedupe 24h\n"
                "thresher watch --redis env --preset storm\n"
                "thresher orders --rate 100 | thresher watch --every 2s --min-count 20",
    .make = make_command<WatchCommand>,
});

}  // namespace
}  // namespace thresher
