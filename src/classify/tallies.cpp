#include "classify/tallies.h"

#include <algorithm>
#include <array>

#include "classify/feature_extractor.h"

namespace thresher {
namespace {

constexpr unsigned kBucketBits = 10;
constexpr size_t kBuckets = size_t{1} << kBucketBits;
constexpr size_t kBytesPerTally = 128;  // With its slots and its encoding, while they grow.
constexpr size_t kKeysAtOnce = 4096;
// No two labels share a tally, so a block that ends between them loses nothing by being small.
constexpr size_t kTalliesInBlock = size_t{1} << 18;
constexpr uint32_t kNone = UINT32_MAX;

size_t bucket_of(FeatureKey key) { return key >> (64 - kBucketBits); }
uint64_t label_hash(std::string_view label) { return hash_of({&label, 1}); }

size_t varint_size(uint64_t value) { return (std::bit_width(value | 1) + 6) / 7; }

}  // namespace

void TallyWriter::start_label(std::string_view label, size_t bytes, Task& task) {
  if (tallies_.size() > kTalliesInBlock) flush(task);
  labels_.push_back(label_hash(label));
  first_ = tallies_.size();
  table_.reset(std::min<size_t>(bytes / 4, size_t{1} << 17));
}

void TallyWriter::add(std::span<const FeatureKey> keys) {
  const uint32_t message = message_;
  const auto label = static_cast<uint32_t>(labels_.size() - 1);
  while (!keys.empty()) {
    const auto some = keys.first(std::min(keys.size(), kKeysAtOnce));
    keys = keys.subspan(some.size());
    numbers_.resize(some.size());
    table_.intern(some, numbers_.data());
    tallies_.resize(first_ + table_.size(), {.label = label});
    Tally* const tallies = tallies_.data() + first_;
    for (size_t index = 0; index < some.size(); ++index) {
      Tally& tally = tallies[numbers_[index]];
      tally.key = some[index];
      ++tally.occurrences;
      tally.messages +=
          static_cast<uint32_t>(std::exchange(tally.last_message, message) != message);
    }
  }
}

void TallyWriter::end_message(Task& task) {
  ++message_;
  if (tallies_.size() > task.memory_share() / kBytesPerTally) {
    const uint64_t present = labels_.back();
    flush(task);
    labels_.push_back(present);
    table_.reset(table_.size());
  }
}

// A payload is a series of tallies: the key; as a varint twice the messages, plus one if the label
// changes; as a varint the further occurrences; and the hash of a label that has changed.
void TallyWriter::flush(Task& task) {
  std::array<uint32_t, kBuckets> labels{};
  std::array<size_t, kBuckets> sizes{};
  const auto changes_label = [&labels](const Tally& tally) {
    return std::exchange(labels[bucket_of(tally.key)], tally.label + 1) != tally.label + 1;
  };
  size_t total = 0;
  for (const Tally& tally : tallies_) {
    const size_t size = sizeof(FeatureKey) + varint_size(2ULL * tally.messages) +
                        varint_size(tally.occurrences - tally.messages) +
                        (changes_label(tally) ? sizeof(uint64_t) : 0);
    sizes[bucket_of(tally.key)] += size;
    total += size;
  }
  BlockBuilder block(task.new_origin());
  std::array<char*, kBuckets> ends{block.payload().extend(total)};
  for (size_t bucket = 1; bucket < kBuckets; ++bucket)
    ends[bucket] = ends[bucket - 1] + sizes[bucket - 1];
  labels = {};
  for (const Tally& tally : tallies_) {
    const bool changed = changes_label(tally);
    char*& out = ends[bucket_of(tally.key)];
    out = store_varint(store(out, tally.key), (2ULL * tally.messages) + (changed ? 1 : 0));
    out = store_varint(out, tally.occurrences - tally.messages);
    if (changed) out = store(out, labels_[tally.label]);
  }
  for (size_t bucket = 0; bucket < kBuckets; ++bucket) {
    if (sizes[bucket] != 0)
      block.add_sized(number_key(bucket << (64 - kBucketBits)), 0, sizes[bucket]);
  }
  if (total != 0) task.emit(shuffle_, std::move(block).finish());
  tallies_.clear();
  labels_.clear();
  first_ = 0;
  message_ = 1;
}

TallyReader::TallyReader(const Labels& labels) {
  for (uint32_t label = 0; label < labels.size(); ++label) {
    labels_[label_hash(labels[label].name)] = label;
  }
}

void TallyReader::read(Slice& slice, uint64_t least_messages, const Visit& visit) {
  for (const Group& bucket : slice.groups()) {
    table_.reset(2 * table_.size());
    link_table_.reset(2 * link_table_.size());
    features_.clear();
    links_.clear();
    for (const Part& part : bucket.parts) add(slice.payload(part));
    const auto rare = [&](const Feature& feature) { return feature.messages < least_messages; };
    features_.truncate(std::ranges::remove_if(features_, rare).begin());
    std::ranges::sort(features_, {}, &Feature::key);
    for (const Feature& feature : features_) {
      tallies_.clear();
      for (uint32_t link = feature.first_link; link != kNone; link = links_[link].next) {
        tallies_.push_back(links_[link].tally);
      }
      std::ranges::sort(tallies_, {}, &LabelTally::label);
      visit(feature.key, tallies_);
    }
  }
}

void TallyReader::add(std::string_view payload) {
  keys_.clear();
  tallies_.clear();
  uint32_t label = 0;
  for (ByteReader in(payload); !in.empty();) {
    keys_.push_back(in.fixed<FeatureKey>());
    const uint64_t head = in.varint();
    const uint64_t further = in.varint();
    if (head % 2 != 0) label = labels_.at(in.fixed<uint64_t>());
    tallies_.push_back({label, (head / 2) + further, head / 2});
  }
  numbers_.resize(keys_.size());
  table_.intern(keys_, numbers_.data());
  features_.resize(table_.size(), {.first_link = kNone});
  for (size_t index = 0; index < keys_.size(); ++index) {
    Feature& feature = features_[numbers_[index]];
    feature.key = keys_[index];
    feature.messages += tallies_[index].messages;
    keys_[index] = (uint64_t{numbers_[index]} << 32) | (tallies_[index].label + 1);
  }
  link_table_.intern(keys_, numbers_.data());
  for (size_t index = 0; index < keys_.size(); ++index) {
    const LabelTally& tally = tallies_[index];
    const uint32_t link = numbers_[index];
    if (link == links_.size()) {
      links_.push_back({tally, std::exchange(features_[keys_[index] >> 32].first_link, link)});
    } else {
      links_[link].tally.occurrences += tally.occurrences;
      links_[link].tally.messages += tally.messages;
    }
  }
}

}  // namespace thresher
