#include "pairs/item_places.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/hash_seed.h"

namespace thresher {
namespace {

constexpr uint32_t kLargestBucket = 64;
// Few enough to stay in the cache while the bucket's items are counted one after another.
constexpr double kBucketPartners = 100'000;

}  // namespace

ItemPlaces::ItemPlaces(const PairTable& table)
    : table_(table.items),
      items_(table_.size()),
      slots_((size_t{2} * table_.size()) + 1, {0, kNowhere}),
      seed_(process_seed()) {
  std::iota(items_.begin(), items_.end(), 0);
  std::ranges::sort(items_, {},
                    [&](uint32_t item) { return std::pair(~table_.count(item), item); });
  for (uint32_t place = 0; place < items_.size(); ++place) {
    auto [tag, slot] = key_of(table_.name(items_[place]));
    while (slots_[slot].place != kNowhere) slot = next_slot(slot);
    slots_[slot] = {tag, place};
  }
  form_buckets(table.totals);
}

ItemPlaces::Slot ItemPlaces::key_of(std::string_view name) const {
  const uint64_t hash = XXH3_64bits_withSeed(name.data(), name.size(), seed_);
  return {static_cast<uint32_t>(hash), static_cast<uint32_t>(((hash >> 32) * slots_.size()) >> 32)};
}

// The first slot of the search that is free or has the tag.
uint32_t ItemPlaces::next_match(Slot key) const {
  uint32_t slot = key.place;
  while (slots_[slot].tag != key.tag && slots_[slot].place != kNowhere) slot = next_slot(slot);
  return slot;
}

// Empty for a free slot.
std::string_view ItemPlaces::name_at(uint32_t slot) const {
  const uint32_t place = slots_[slot].place;
  return place == kNowhere ? std::string_view() : table_.name(items_[place]);
}

// Each step is taken for a run of names before the next, so that their cache misses overlap.
void ItemPlaces::find(std::span<const std::string_view> names, uint32_t* places) const {
  constexpr size_t kRun = 64;
  std::array<Slot, kRun> keys{};
  std::array<std::string_view, kRun> found;
  for (size_t first = 0; first < names.size(); first += kRun) {
    const auto run = names.subspan(first, std::min(kRun, names.size() - first));
    for (size_t index = 0; index < run.size(); ++index) {
      keys[index] = key_of(run[index]);
      __builtin_prefetch(&slots_[keys[index].place]);
    }
    for (size_t index = 0; index < run.size(); ++index) keys[index].place = next_match(keys[index]);
    for (size_t index = 0; index < run.size(); ++index) {
      found[index] = name_at(keys[index].place);
      __builtin_prefetch(found[index].data());
    }
    for (size_t index = 0; index < run.size(); ++index) {
      auto [tag, slot] = keys[index];
      for (auto name = found[index]; !name.empty() && name != run[index]; name = name_at(slot)) {
        slot = next_match({tag, next_slot(slot)});
      }
      places[first + index] = slots_[slot].place;
    }
  }
}

void ItemPlaces::form_buckets(const BasketTotals& totals) {
  const auto count_at = [&](uint32_t place) {
    return static_cast<double>(table_.count(items_[place]));
  };
  double occurrences = 0;
  for (uint32_t place = 0; place < items_.size(); ++place) occurrences += count_at(place);
  const double partners_each = 2 * static_cast<double>(totals.pair_occurrences) / occurrences;
  double partners = 0;
  for (uint32_t place = 0; place < items_.size(); ++place) {
    partners += count_at(place) * partners_each;
    if (place % kLargestBucket == 0 || partners > kBucketPartners) {
      bucket_starts_.push_back(place);
      partners = count_at(place) * partners_each;
    }
  }
  bucket_starts_.push_back(table_.size());
}

uint32_t ItemPlaces::bucket_of(uint32_t place) const {
  const uint32_t* const next = std::ranges::upper_bound(bucket_starts_, place);
  return static_cast<uint32_t>(next - bucket_starts_.begin() - 1);
}

}  // namespace thresher
