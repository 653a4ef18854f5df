#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/encoding.h"
#include "classify/feature_key.h"

namespace thresher {

inline constexpr size_t kMostLabels = 10'000;

struct Label {
  std::string name;
  uint64_t messages = 0;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.name, self.messages);
  }
};

// In byte order of their names. A label is known by its index here.
using Labels = std::vector<Label>;

// The index of the label of that name, or else labels.size().
size_t find_label(const Labels& labels, std::string_view name);
uint64_t total_messages(const Labels& labels);

struct LabelCount {
  uint64_t label : 16;
  uint64_t count : 48;
};

// How often each feature came with each label. A feature is known by its index, its row.
class FeatureCounts {
 public:
  size_t size() const { return ends_.size(); }
  // The counts of all rows.
  size_t entries() const { return counts_.size(); }
  size_t memory() const { return keys_.memory() + ends_.memory() + counts_.memory(); }
  std::span<const FeatureKey> keys() const { return keys_; }
  // In order of label, and without zeros.
  std::span<const LabelCount> operator[](size_t row) const {
    return {counts_.data() + (row == 0 ? 0 : ends_[row - 1]), counts_.data() + ends_[row]};
  }

  std::span<LabelCount> to_change(size_t row) {
    return {counts_.data() + (row == 0 ? 0 : ends_[row - 1]), counts_.data() + ends_[row]};
  }
  // Leaves only the rows to be read.
  void drop_keys() { keys_ = {}; }

  // Keys must come in rising order.
  void add(FeatureKey key, std::span<const LabelCount> counts);
  // Adds what put_feature wrote. Throws DamagedData for disorder, or a label from `labels` on.
  void read(ByteReader& in, size_t labels);
  // Drops the rows for which `keep` is false.
  void filter(std::span<const bool> keep);

 private:
  void end_row(FeatureKey key);

  Buffer<FeatureKey> keys_;
  Buffer<uint32_t> ends_;
  Buffer<LabelCount> counts_;
};

// The inverse of bytes_of().
template <class T>
void append_values(std::string_view bytes, Buffer<T>& values) {
  bytes.copy(reinterpret_cast<char*>(values.extend(bytes.size() / sizeof(T))),
             bytes.size() - (bytes.size() % sizeof(T)));
}

// The key, and as varints the number of counts and each one's label and count.
void put_feature(Bytes& out, FeatureKey key, std::span<const LabelCount> counts);
// Passes over what put_feature wrote.
void skip_feature(ByteReader& in);

}  // namespace thresher
