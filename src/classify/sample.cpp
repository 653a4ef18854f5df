#include "classify/sample.h"

#include <algorithm>

#include "classify/contenders.h"
#include "classify/feature_extractor.h"
#include "classify/row_finder.h"

namespace thresher {
namespace {

constexpr uint64_t kBytesPerExample = 96;
constexpr uint64_t kBytesPerLabel = 12;  // For its held-out scores.
constexpr uint64_t kBytesPerContender = 22;
// A message that would take more than this part of the sample is left out of it.
constexpr uint64_t kLargestShare = 64;
constexpr size_t kLargestBlock = 2 * kMiB;

uint64_t weight_of(size_t keys) { return kBytesPerExample + (keys * sizeof(uint32_t)); }

// Writes each distinct text once for each of its labels: the hash, as varints the weight, the label
// and the copies, and the rows of its features as a string.
class CandidateMerger final : public Reducer {
 public:
  CandidateMerger(const TrainOptions& options, const Labels& labels, const KeyTable& features)
      : labels_(labels), finder_(features, options.counts_repeats()) {}

  void reduce(Slice& slice, Task& task) override {
    Bytes& out = task.output(0);
    for (const Group& text : slice.groups()) {
      gather(text, slice);
      finder_.start();
      const std::span<const uint32_t> rows = finder_.find(keys_);
      for (const LabelCount copies : copies_) {
        put_fixed(out, key_number(text.key));
        put_varint(out, weight_of(keys_.size()));
        put_varint(out, copies.label);
        put_varint(out, copies.count);
        put_string(out, bytes_of(rows));
      }
      task.offer_output();
    }
  }

 private:
  void gather(const Group& text, Slice& slice) {
    copies_.clear();
    keys_.clear();
    for (const Part& part : text.parts) {
      ByteReader in(slice.payload(part));
      const size_t label = find_label(labels_, in.string());
      LabelCount* const same =
          std::ranges::find_if(copies_, [label](LabelCount other) { return other.label == label; });
      if (same == copies_.end()) {
        copies_.push_back({label, part.count});
      } else {
        same->count += part.count;
      }
      if (keys_.empty()) append_values(in.rest(), keys_);
    }
    std::ranges::sort(copies_, {}, [](LabelCount copies) { return copies.label; });
  }

  const Labels& labels_;
  RowFinder finder_;
  Buffer<LabelCount> copies_;
  Buffer<FeatureKey> keys_;
};

// Takes examples until one does not fit.
class Collector final : public Findings {
 public:
  Collector(uint64_t size, uint64_t score_bytes) : room_(size), score_bytes_(score_bytes) {}

  void write(std::string_view bytes) override {
    for (ByteReader in(bytes); !in.empty() && !full_;) {
      // Mixed again, so that these folds are independent of a cross-validation's.
      const auto fold =
          static_cast<uint16_t>(extend_hash(in.fixed<uint64_t>(), 1) % Sample::kFolds);
      const uint64_t weight = in.varint() + score_bytes_;
      full_ = weight > room_;
      if (full_) return;
      room_ -= weight;
      const auto label = static_cast<uint16_t>(in.varint());
      sample_.examples.push_back({.copies = in.varint(), .label = label, .fold = fold});
      append_values(in.string(), sample_.rows);
      ends_.push_back(sample_.rows.size());
    }
  }

  Sample finish() && {
    for (size_t index = 0, begin = 0; index < ends_.size(); begin = ends_[index++]) {
      sample_.examples[index].rows = {sample_.rows.data() + begin, ends_[index] - begin};
    }
    return std::move(sample_);
  }

 private:
  uint64_t room_;
  uint64_t score_bytes_;
  bool full_ = false;
  Sample sample_;
  Buffer<size_t> ends_;  // Of each example's rows.
};

}  // namespace

void SampleWriter::offer(const Record& record, std::span<const FeatureKey> keys, Task& task) {
  const uint64_t hash = hash_of(record.fields);
  if (keys.empty() || hash > ceiling_ || weight_of(keys.size()) > size_ / kLargestShare) return;
  waiting_.push_back({hash, record.label, keys_.size(), keys.size()});
  keys_.append(keys);
  if (keys_.size() * sizeof(FeatureKey) > kLargestBlock) flush(task);
}

// A payload is the label as a string, and then the keys.
void SampleWriter::flush(Task& task) {
  if (waiting_.empty()) return;
  std::ranges::sort(waiting_, {}, &Candidate::hash);
  BlockBuilder block(task.new_origin());
  for (const Candidate* first = waiting_.begin(); first != waiting_.end();) {
    const Candidate* last = first + 1;
    while (last != waiting_.end() && last->hash == first->hash && last->label == first->label)
      ++last;
    put_string(block.payload(), first->label);
    block.payload().append(bytes_of<FeatureKey>({keys_.data() + first->first_key, first->keys}));
    block.add(number_key(first->hash), last - first);
    emitted_.push_back({first->hash, weight_of(first->keys)});
    emitted_weight_ += emitted_.back().weight;
    first = last;
  }
  task.emit(shuffle_, std::move(block).finish());
  waiting_.clear();
  keys_.clear();
  if (emitted_weight_ > size_ + (size_ / 8)) lower_ceiling();
}

void SampleWriter::lower_ceiling() {
  std::ranges::sort(emitted_, {}, &Weighed::hash);
  emitted_.truncate(std::ranges::unique(emitted_, {}, &Weighed::hash).begin());
  emitted_weight_ = 0;
  for (const Weighed& text : emitted_) {
    emitted_weight_ += text.weight;
    if (emitted_weight_ > size_) {
      ceiling_ = text.hash;
      emitted_.truncate(&text + 1);
      return;
    }
  }
}

Sample draw_sample(Runner& runner, std::unique_ptr<Shuffle> candidates, const TrainOptions& options,
                   const Labels& labels, const KeyTable& features) {
  Collector collector(options.sample_size, options.is_sparse(labels.size())
                                               ? kContenders * kBytesPerContender
                                               : labels.size() * kBytesPerLabel);
  runner.reduce(*candidates, {.name = "sampling",
                              .make_reducer = maker<CandidateMerger>(options, labels, features),
                              .outputs = {&collector}});
  candidates.reset();
  return std::move(collector).finish();
}

}  // namespace thresher
