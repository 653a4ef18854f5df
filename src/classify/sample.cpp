#include "classify/sample.h"

#include <algorithm>

#include "classify/row_finder.h"

namespace thresher {
namespace {

constexpr uint64_t kBytesPerExample = 96;
constexpr uint64_t kBytesPerScore = 12;
// A message that would take more than this part of the sample is left out of it.
constexpr uint64_t kLargestShare = 64;
constexpr size_t kFeaturesPerTask = size_t{1} << 19;

// Writes each distinct text once for each of its labels: the hash, and as varints the weight, the
// label and the copies, then the fields as one string.
class CandidateMerger final : public Reducer {
 public:
  explicit CandidateMerger(const Labels& labels) : labels_(labels) {}

  void reduce(Slice& slice, Task& task) override {
    Bytes& out = task.output(0);
    for (const Group& text : slice.groups()) {
      copies_.clear();
      uint64_t weight = 0;
      std::string_view fields;
      for (const Part& part : text.parts) {
        ByteReader in(slice.payload(part));
        const LabelCount copy = {find_label(labels_, in.string()), part.count};
        auto* const same = std::ranges::find_if(
            copies_, [copy](LabelCount other) { return other.label == copy.label; });
        if (same == copies_.end()) {
          copies_.push_back(copy);
        } else {
          same->count += copy.count;
        }
        weight = in.varint();
        fields = in.rest();
      }
      std::ranges::sort(copies_, {}, [](LabelCount copy) { return copy.label; });
      for (const LabelCount copy : copies_) {
        put_fixed(out, key_number(text.key));
        for (const uint64_t number : {weight, uint64_t{copy.label}, uint64_t{copy.count}}) {
          put_varint(out, number);
        }
        put_string(out, fields);
      }
      task.offer_output();
    }
  }

 private:
  const Labels& labels_;
  Buffer<LabelCount> copies_;
};

// Takes texts until one does not fit, and deals them into parts of about equal work.
class Collector final : public Sink {
 public:
  struct Texts {
    size_t first_example;
    size_t features = 0;  // At most.
    Bytes fields;
  };

  Collector(uint64_t size, size_t labels, Buffer<Example>& examples)
      : room_(size), score_bytes_(labels * kBytesPerScore), examples_(examples) {}

  void write(std::string_view bytes) override {
    for (ByteReader in(bytes); !in.empty() && !full_;) {
      const auto hash = in.fixed<uint64_t>();
      const uint64_t weight = in.varint();
      const auto label = static_cast<uint16_t>(in.varint());
      const uint64_t copies = in.varint();
      const std::string_view fields = in.string();
      full_ = weight + score_bytes_ > room_;
      if (full_) return;
      room_ -= weight + score_bytes_;
      if (parts.empty() || parts.back().features > kFeaturesPerTask) {
        parts.push_back({.first_example = examples_.size()});
      }
      parts.back().fields.append(fields);
      parts.back().features += weight / sizeof(uint32_t);
      // Mixed again, so that these folds are independent of a cross-validation's.
      const auto fold = static_cast<uint16_t>(extend_hash(hash, 1) % Sample::kFolds);
      examples_.push_back({.copies = copies, .label = label, .fold = fold});
    }
  }

  std::vector<Texts> parts;

 private:
  uint64_t room_;
  uint64_t score_bytes_;
  bool full_ = false;
  Buffer<Example>& examples_;
};

}  // namespace

void put_fields(Bytes& out, Fields fields) {
  put_varint(out, fields.size());
  for (const std::string_view field : fields) put_string(out, field);
}

void append_fields(ByteReader& in, Buffer<std::string_view>& fields) {
  for (uint64_t left = in.varint(); left > 0; --left) fields.push_back(in.string());
}

void SampleWriter::offer(const Record& record, size_t features) {
  const uint64_t hash = hash_of(record.fields);
  const uint64_t weight = kBytesPerExample + record.text_size() + (features * sizeof(uint32_t));
  if (hash <= ceiling_ && weight <= size_ / kLargestShare)
    waiting_.push_back({hash, weight, &record});
}

// A payload is the label as a string, the weight as a varint, and the fields.
void SampleWriter::flush(Task& task) {
  if (waiting_.empty()) return;
  std::ranges::sort(waiting_, {}, &Candidate::hash);
  BlockBuilder block(task.new_origin());
  for (size_t index = 0; index < waiting_.size();) {
    const Candidate& candidate = waiting_[index];
    const size_t first = index;
    while (index < waiting_.size() && waiting_[index].hash == candidate.hash &&
           waiting_[index].record->label == candidate.record->label) {
      ++index;
    }
    put_string(block.payload(), candidate.record->label);
    put_varint(block.payload(), candidate.weight);
    put_fields(block.payload(), candidate.record->fields);
    block.add(number_key(candidate.hash), index - first);
    emitted_.push_back({candidate.hash, candidate.weight, nullptr});
    emitted_weight_ += candidate.weight;
  }
  task.emit(shuffle_, std::move(block).finish());
  waiting_.clear();
  if (emitted_weight_ > size_ + (size_ / 2)) lower_ceiling();
}

void SampleWriter::lower_ceiling() {
  std::ranges::sort(emitted_, {}, &Candidate::hash);
  emitted_.truncate(std::ranges::unique(emitted_, {}, &Candidate::hash).begin());
  emitted_weight_ = 0;
  for (const Candidate& candidate : emitted_) {
    emitted_weight_ += candidate.weight;
    if (emitted_weight_ > size_) {
      ceiling_ = candidate.hash;
      emitted_.truncate(&candidate + 1);
      return;
    }
  }
}

Sample draw_sample(Runner& runner, Shuffle& candidates, const TrainOptions& options,
                   const Labels& labels, std::span<const FeatureKey> keys) {
  Sample sample;
  Collector collector(options.sample_size, labels.size(), sample.examples);
  runner.reduce(candidates, {.name = "sampling",
                             .make_reducer = maker<CandidateMerger>(labels),
                             .outputs = {&collector}});
  const KeyTable table(keys);
  sample.rows.resize(collector.parts.size());
  const auto find_rows = [&](Task& task) {
    const Collector::Texts texts = std::move(collector.parts[task.number()]);
    Buffer<uint32_t>& rows = sample.rows[task.number()];
    rows.reserve(texts.features);  // So that it never moves.
    FeatureExtractor extractor(options);
    RowFinder finder(table, options.counts_repeats());
    Buffer<std::string_view> fields;
    size_t example = texts.first_example;
    for (ByteReader in(view(texts.fields)); !in.empty(); fields.clear()) {
      append_fields(in, fields);
      const std::span<const uint32_t> found = finder.find(extractor.extract(fields));
      sample.examples[example++].rows = {rows.end(), found.size()};
      rows.append(found);
    }
  };
  runner.for_each("reading the sample", collector.parts.size(), find_rows, {});
  return sample;
}

}  // namespace thresher
