#include "server/served_pairs.h"

#include "base/units.h"
#include "engine/local_runner.h"
#include "input/open_files.h"
#include "live/live_counts.h"
#include "pairs/basket_stages.h"
#include "pairs/ranking.h"
#include "report/pairs_page.h"
#include "server/file_stamp.h"

namespace thresher {
namespace {

class TallyFiller final : public BasketConsumer {
 public:
  TallyFiller(Tally& tally, std::mutex& mutex) : tally_(tally), mutex_(mutex) {}

  void take(const Baskets& baskets, Task& /*task*/) override {
    const std::scoped_lock lock(mutex_);
    tally_.add(baskets);
  }

 private:
  Tally& tally_;
  std::mutex& mutex_;
};

Tally tally_of(const InputOptions& input, const BasketOptions& baskets) {
  LocalRunner runner({});
  const std::unique_ptr<Source> source = open_files(input);
  runner.read_from(*source);
  Tally tally;
  std::mutex mutex;
  const auto make_filler = [&] { return std::make_unique<TallyFiller>(tally, mutex); };
  read_baskets(runner, baskets, {.name = "counting", .make_consumer = make_filler});
  return tally;
}

}  // namespace

ServedPairs::ServedPairs(PairTable table, bool is_live)
    : table_(std::move(table)), is_live_(is_live), recommender_(table_) {
  JsonWriter json(strongest_);
  put_pairs_view(json, table_, strongest_pairs(table_, kReportedPairs));
  table_.rows = {};
}

std::string ServedPairs::summary() const {
  return fmt::format("{} in {}", format_count(table_.verdict.passed, "pair"),
                     format_count(table_.totals.orders, "order"));
}

void ServedPairs::describe(JsonWriter& json) const {
  json.key("live").boolean(is_live_).key("orders").integer(table_.totals.orders);
  json.key("items").integer(table_.totals.items).key("pairs").integer(table_.verdict.passed);
}

void ServedPairs::recommend(ApiCall& call) const {
  const uint32_t most = call.parameters.count("k", 10, Recommender::kPartnersEach);
  const Recommendations found = recommender_.recommend(call.parameters.texts("items"), most);
  JsonWriter json(call.out);
  json.begin_object().key("recommendations").begin_array();
  for (const auto& [score, because] : found.best) {
    json.begin_object().key("item").text(table_.items.name(because.b)).key("score").real(score);
    json.key("because").text(table_.items.name(because.a)).key("count").integer(because.count);
    json.key("confidence").real(table_.confidence_ab(because));
    json.key("lift").real(table_.lift(because)).end_object();
  }
  json.end_array().key("unknown").begin_array();
  for (const std::string_view name : found.unknown) json.text(name);
  json.end_array().end_object();
}

EditionLoader live_pairs_loader(const RedisUrl& url, const RedisKeys& keys,
                                const PairOptions& options) {
  return [counts = std::make_shared<LiveCounts>(url, keys), options,
          is_behind = true]() mutable -> std::shared_ptr<const Edition> {
    is_behind |= counts->refresh();
    if (!is_behind) return nullptr;
    auto edition = std::make_shared<ServedPairs>(counts->tally().passing(options), true);
    is_behind = false;
    return edition;
  };
}

EditionLoader basket_loader(const InputOptions& input, const BasketOptions& baskets,
                            const PairOptions& options) {
  return file_loader(input.paths[0], [=] {
    return std::make_shared<ServedPairs>(tally_of(input, baskets).passing(options), false);
  });
}

}  // namespace thresher
