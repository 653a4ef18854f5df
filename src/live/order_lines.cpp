#include "live/order_lines.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "output/escape.h"
#include "pairs/basket_stages.h"

namespace thresher {
namespace {

// The first names in a made-up catalogue. Items 0 and 1 are companions, then 2 and 3, and so on.
constexpr auto kGoods = std::to_array<std::string_view>(
    {"milk", "coffee", "beer", "fish", "wine", "flower", "water", "golf", "egg", "icecream", "CD"});

// JSON has no zero bytes, so they can hold the place of a digest.
constexpr std::string_view kDigestRoom("#\0\0\0\0\0\0\0\0\0\0\0\0\"", 14);
constexpr size_t kDigestSize = kDigestRoom.size() - 2;

void put_order_line(Bytes& out, std::string_view id, bool needs_digest,
                    std::span<const std::string_view> items) {
  using namespace std::string_view_literals;
  out.append(R"({"id":)"sv);
  put_json_string(out, id);
  if (needs_digest) {
    out.resize(out.size() - 1);  // The closing quote.
    out.append(kDigestRoom);
  }
  out.append(R"(,"items":[)"sv);
  for (size_t index = 0; index < items.size(); ++index) {
    out.append(index == 0 ? R"({"name":)"sv : R"(,{"name":)"sv);
    put_json_string(out, items[index]);
    out.append(R"(,"count":1})"sv);
  }
  out.append("]}\n"sv);
}

// Fills in the digests. It takes whole lines, in order.
class DigestSink final : public Sink {
 public:
  explicit DigestSink(Sink& out) : out_(out) {}

  void write(std::string_view lines) override {
    filled_.clear();
    filled_.append(lines);
    for (size_t room = 0, end = 0; (room = lines.find('\0', end)) != std::string_view::npos;) {
      end = lines.find('\n', room);
      digest_ = XXH3_64bits_withSeed(&lines[room], end - room, digest_);
      for (size_t digit = 0; digit < kDigestSize; ++digit) {
        filled_[room + digit] = "0123456789abcdef"[(digest_ >> (4 * digit)) & 15];
      }
    }
    out_.write(view(filled_));
  }

 private:
  Sink& out_;
  Bytes filled_;
  uint64_t digest_ = 0;
};

class OrderWriter final : public BasketConsumer {
 public:
  void take(const Baskets& baskets, Task& task) override {
    for (size_t index = 0; index < baskets.size(); ++index) {
      names_.clear();
      for (const uint32_t item : baskets[index]) names_.push_back(baskets.names[item]);
      put_order_line(task.output(0), (*baskets.ids)[index], baskets.id_is_place[index], names_);
      if (index % 256 == 0) task.offer_output();
    }
  }

 private:
  Buffer<std::string_view> names_;
};

// The standard fixes what the engine yields but not what its distributions make of it.
class Generator {
 public:
  explicit Generator(const GeneratorOptions& options)
      : options_(options), random_(options.seed), stamps_(options.items, 0) {
    double total = 0;
    for (uint32_t item = 0; item < options.items; ++item) {
      bounds_.push_back(total += std::pow(item + 1, -options.skew));
      names_.push_back(item < kGoods.size() ? std::string(kGoods[item])
                                            : fmt::format("item-{}", item + 1));
    }
  }

  std::span<const std::string_view> next_basket() {
    const uint32_t largest = std::min(options_.largest_basket, options_.items);
    const uint32_t smallest = std::min(options_.smallest_basket, largest);
    const size_t size = smallest + (random_() % (largest - smallest + 1));
    basket_.clear();
    ++stamp_;
    while (basket_.size() < size) {
      const uint32_t item = draw();
      add(item);
      if (basket_.size() < size && fraction() < options_.affinity) add(item ^ 1);
    }
    return basket_;
  }

 private:
  double fraction() { return std::ldexp(static_cast<double>(random_() >> 11), -53); }

  // An item that the basket lacks. A large basket would otherwise draw the common ones for ever.
  uint32_t draw() {
    constexpr int kTries = 32;
    uint32_t item = 0;
    for (int tries = 0; tries < kTries; ++tries) {
      const double* const found = std::ranges::lower_bound(bounds_, fraction() * bounds_.back());
      item = static_cast<uint32_t>(found - bounds_.begin());
      if (stamps_[item] != stamp_) break;
    }
    while (stamps_[item] == stamp_) item = (item + 1) % options_.items;
    return item;
  }

  void add(uint32_t item) {
    if (item < options_.items && std::exchange(stamps_[item], stamp_) != stamp_) {
      basket_.push_back(names_[item]);
    }
  }

  const GeneratorOptions& options_;
  std::mt19937_64 random_;
  Buffer<double> bounds_;
  StringList names_;
  Buffer<uint64_t> stamps_;  // By item: the latest basket that held it.
  uint64_t stamp_ = 0;
  Buffer<std::string_view> basket_;
};

}  // namespace

void write_orders(Runner& runner, const BasketOptions& options, Sink& out) {
  DigestSink digests(out);
  read_baskets(runner, options,
               {.name = "writing orders",
                .make_consumer = maker<OrderWriter>(),
                .outputs = {&digests},
                .keep_ids = true});
}

void generate_orders(const GeneratorOptions& options, Sink& out) {
  Generator generator(options);
  Bytes lines;
  for (uint64_t order = 1; order <= options.orders; ++order) {
    put_order_line(lines, fmt::format("{}-{}", options.seed, order), false,
                   generator.next_basket());
    if (lines.size() < 256 * kKiB && order < options.orders) continue;
    out.write(view(lines));
    lines.clear();
  }
}

}  // namespace thresher
