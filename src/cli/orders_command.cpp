#include <optional>

#include "base/hash_seed.h"
#include "base/units.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/pair_flags.h"
#include "formats/codec.h"
#include "live/order_lines.h"
#include "live/order_sinks.h"
#include "pairs/basket_input.h"
#include "pairs/basket_stages.h"

namespace thresher {
namespace {

class OrdersCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    declare_basket_files(flags, input_);
    declare_basket_input(flags, input_, baskets_);
    declare_basket_errors(flags, input_, baskets_);
    declare_generator(flags);
    flags.group("Output");
    flags.text("-o,--output", "PATH", "Where the orders go (default: standard output)", job_.output)
        .use = PathUse::kWritten;
    flags.real("--rate", "Orders a second (default: as fast as possible)", rate_, 0.001, 1e9);
    redis_.declare(flags, "Push the orders onto a queue", false);
    job_.declare_resources(flags);
    flags.preset("storm", "--items 11 --basket-size 4 --skew 0 --affinity 0");
  }

  ExitStatus run() override {
    if (redis_.url && job_.output != "-") throw Error("give either -o or --redis");
    if (count_ && !input_.paths.empty()) throw Error("--count is for generated orders, not INPUT");
    if (codec_of_extension(job_.output_extension()) != Codec::kNone) {
      throw Error("{}: orders are plain JSON Lines; pipe them to the compressor", job_.output);
    }
    Job job(job_);
    job.record_noun = input_.paths.empty() ? "order" : "record";
    if (!input_.paths.empty()) job.read(input_);
    if (redis_.url) {
      push(job);
    } else {
      write(job, job.results());
    }
    note_stray_items(job);
    job.finish();
    return ExitStatus::kDone;
  }

 private:
  void declare_generator(Flags& flags) {
    flags.group("Generated orders, without INPUT");
    flags.add("-n,--count", "N", "How many (default 1000)",
              [this](const std::string& typed) { count_ = parse_count(typed, 0, UINT64_MAX); });
    flags.add("--seed", "N", "The same seed gives the same orders (default: a new one)",
              [this](const std::string& typed) { seed_ = parse_count(typed, 0, UINT64_MAX); });
    flags.count("--items", "The size of the catalogue (default 1000)", generator_.items, 1);
    flags.add("--basket-size", "N|A-B", "Items in an order (default 1-8)",
              [this](const std::string& typed) {
                const size_t dash = typed.find('-');
                const uint64_t least = parse_count(typed.substr(0, dash), 1, kLargestBasket);
                generator_.smallest_basket = static_cast<uint32_t>(least);
                generator_.largest_basket = static_cast<uint32_t>(
                    parse_count(typed.substr(dash + 1), least, kLargestBasket));
              });
    flags.real("--skew", "The exponent of Zipf's law; 0 makes items equal (default 0.9)",
               generator_.skew, 0, 5);
    flags.real("--affinity", "The chance that an item brings its companion (default 0.25)",
               generator_.affinity, 0, 1);
  }

  void push(Job& job) {
    QueueSink queue(*redis_.url, redis_.queue);
    const auto progress = [&] {
      return fmt::format("Pushed {} onto \"{}\" at {}", format_count(queue.pushed(), "order"),
                         redis_.queue, redis_.url->name());
    };
    try {
      write(job, queue);
    } catch (const Error& fault) {
      if (queue.pushed() == 0) throw;
      throw Error("{}\n{} before that; workers with --dedupe count a second try once", fault.what(),
                  progress());
    }
    job.note(progress());
  }

  void write(Job& job, Sink& destination) {
    std::optional<PacedSink> paced;
    Sink& out = rate_ ? paced.emplace(destination, *rate_) : destination;
    if (!input_.paths.empty()) {
      write_orders(job.runner(), baskets_, out);
      return;
    }
    generator_.orders = count_.value_or(generator_.orders);
    generator_.seed = seed_ ? *seed_ : random_bits() >> 32;
    generate_orders(generator_, out);
    job.runner().totals().add(counter::kDocuments, generator_.orders);
    job.runner().totals().add(counter::kOrders, generator_.orders);
    job.note(fmt::format("Generated with --seed {}", generator_.seed));
  }

  InputOptions input_ = order_input();
  BasketOptions baskets_;
  GeneratorOptions generator_;
  std::optional<uint64_t> count_;
  std::optional<uint64_t> seed_;
  std::optional<double> rate_;
  RedisFlags redis_;
  JobFlags job_;
};

const Registration kOrders({
    .place = 130,
    .name = "orders",
    .summary = "Write orders for watch: the baskets of INPUT, or generated ones",
    .examples = "thresher orders history.csv --redis redis://localhost:6379/0\n"
                "thresher orders --count 100000 --seed 7 -o orders.jsonl",
    .make = make_command<OrdersCommand>,
});

}  // namespace
}  // namespace thresher
