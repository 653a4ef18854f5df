#include "classify/feature_counts.h"

#include <algorithm>

namespace thresher {

size_t find_label(const Labels& labels, std::string_view name) {
  const auto found = std::ranges::lower_bound(labels, name, {}, &Label::name);
  if (found == labels.end() || found->name != name) return labels.size();
  return static_cast<size_t>(found - labels.begin());
}

uint64_t total_messages(const Labels& labels) {
  uint64_t total = 0;
  for (const Label& label : labels) total += label.messages;
  return total;
}

void FeatureCounts::add(FeatureKey key, std::span<const LabelCount> counts) {
  counts_.append(counts);
  end_row(key);
}

void FeatureCounts::end_row(FeatureKey key) {
  if (counts_.size() > UINT32_MAX / 2) {
    throw Error("the model has over two billion counts; limit it with --max-features");
  }
  keys_.push_back(key);
  ends_.push_back(static_cast<uint32_t>(counts_.size()));
}

void FeatureCounts::read(ByteReader& in, size_t labels) {
  const auto key = in.fixed<FeatureKey>();
  bool ordered = key > (keys_.empty() ? 0 : keys_.back());
  uint64_t least_label = 0;
  for (uint64_t left = in.varint(); left > 0; --left) {
    const uint64_t label = in.varint();
    ordered &= label >= least_label && label < labels;
    least_label = label + 1;
    counts_.push_back({label, in.varint()});
  }
  if (!ordered) throw DamagedData("its features are out of order");
  end_row(key);
}

void FeatureCounts::filter(std::span<const bool> keep) {
  size_t rows = 0;
  uint32_t begin = 0;
  uint32_t kept = 0;
  for (size_t row = 0; row < keys_.size(); ++row) {
    const uint32_t end = ends_[row];
    if (keep[row]) {
      while (begin < end) counts_[kept++] = counts_[begin++];
      keys_[rows] = keys_[row];
      ends_[rows++] = kept;
    }
    begin = end;
  }
  keys_.resize(rows);
  ends_.resize(rows);
  counts_.resize(kept);
}

void put_feature(Bytes& out, FeatureKey key, std::span<const LabelCount> counts) {
  char* next = out.extend(sizeof key + (kMaxVarintSize * (1 + (2 * counts.size()))));
  next = store_varint(store(next, key), counts.size());
  for (const LabelCount entry : counts)
    next = store_varint(store_varint(next, entry.label), entry.count);
  out.truncate(next);
}

void skip_feature(ByteReader& in) {
  in.fixed<FeatureKey>();
  for (uint64_t left = 2 * in.varint(); left > 0; --left) in.varint();
}

}  // namespace thresher
