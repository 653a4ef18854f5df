#include "classify/counting.h"

#include <algorithm>
#include <map>

#include "base/units.h"
#include "classify/feature_extractor.h"
#include "classify/sample.h"
#include "classify/tallies.h"
#include "formats/faults.h"
#include "text/vocabulary.h"

namespace thresher {
namespace {

constexpr uint64_t kFewestRowsJudged = 20;
constexpr size_t kRowsShown = 3;

// Writes for each label of a batch: its name, its number of messages, and the start of the first.
class CountingMapper final : public Mapper {
 public:
  CountingMapper(const TrainOptions& options, const CountedMessages& counted, const bool& sample)
      : extractor_(options),
        tallies_(*counted.tallies),
        candidates_(*counted.candidates, options.sample_size),
        sample_(sample) {}

  void map(Batch batch, Task& task) override {
    group_by_label(batch);
    for (const LabelGroup& group : groups_) {
      const Record& first = batch[group.first];
      put_string(task.output(0), first.label);
      put_varint(task.output(0), group.messages);
      put_string(task.output(0), first.fields.empty() ? "" : excerpt(first.fields[0]));
      tallies_.start_label(first.label, group.bytes, task);
      for (size_t index = group.first; index < batch.size(); index = next_[index]) {
        count(batch[index], task);
      }
    }
    tallies_.flush(task);
    candidates_.flush(task);
    extractor_.report(task.counters());
  }

 private:
  struct LabelGroup {
    size_t first;
    size_t last;
    uint64_t messages;
    uint64_t bytes;
  };

  void count(const Record& record, Task& task) {
    struct {
      size_t number = 0;
      std::span<const FeatureKey> last;
    } parts;
    extractor_.extract(record.fields, [this, &parts](std::span<const FeatureKey> keys) {
      tallies_.add(keys);
      parts = {parts.number + 1, keys};
    });
    tallies_.end_message(task);
    if (sample_ && parts.number == 1) candidates_.offer(record, parts.last, task);
  }

  // Chains each label's records through next_.
  void group_by_label(Batch batch) {
    names_.clear();
    groups_.clear();
    next_.assign(batch.size(), UINT32_MAX);
    for (uint32_t index = 0; index < batch.size(); ++index) {
      if (batch[index].label.empty()) continue;
      const uint32_t label = number(names_.intern(batch[index].label));
      if (label == groups_.size()) {
        groups_.push_back({.first = index});
      } else {
        next_[groups_[label].last] = index;
      }
      LabelGroup& group = groups_[label];
      group = {group.first, index, group.messages + 1, group.bytes + batch[index].text_size()};
    }
  }

  FeatureExtractor extractor_;
  TallyWriter tallies_;
  SampleWriter candidates_;
  bool sample_;
  Vocabulary names_;
  Buffer<LabelGroup> groups_;
  Buffer<uint32_t> next_;
};

class Census final : public Findings {
 public:
  void write(std::string_view bytes) override {
    for (ByteReader in(bytes); !in.empty();) {
      const std::string_view name = in.string();
      const auto [label, added] = messages_.try_emplace(std::string(name));
      label->second += in.varint();
      const std::string_view text = in.string();
      if (!added) continue;
      charge_.resize(charge_.size() + (2 * name.size()));
      if (messages_.size() <= kRowsShown) {
        rows_ += fmt::format("\n  label: {}    text: {}", excerpt(name), text);
      }
      if (messages_.size() > kMostLabels) {
        refuse(fmt::format("there are over {} labels, the most that a model can have",
                           format_count(kMostLabels)));
      }
    }
  }

  Labels labels() const {
    Labels labels;
    for (const auto& [name, messages] : messages_) labels.push_back({name, messages});
    const uint64_t rows = total_messages(labels);
    const auto alone = static_cast<uint64_t>(std::ranges::count(labels, 1, &Label::messages));
    if (rows >= kFewestRowsJudged && 2 * alone > rows) {
      refuse(fmt::format("{} of {} have a label of their own", format_count(alone),
                         format_count(rows, "row")));
    }
    return labels;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw TooManyLabels(
        "{}, so the labels may be in another column; name it with --label-field, and the text's "
        "with --text-field. The columns were read as:{}",
        cause, rows_);
  }

  std::map<std::string, uint64_t> messages_;
  MemoryCharge charge_;
  std::string rows_;
};

}  // namespace

CountedMessages count_messages(Runner& runner, const TrainOptions& options, bool sample) {
  CountedMessages counted{.tallies = runner.make_shuffle(), .candidates = runner.make_shuffle()};
  Census census;
  const bool reduced_twice = options.selection == Selection::kMultifactor;
  runner.map({.name = "counting",
              .make_mapper = maker<CountingMapper>(options, counted, sample),
              .outputs = {&census},
              .feeds = reduced_twice ? nullptr : counted.tallies.get()});
  counted.labels = census.labels();
  return counted;
}

}  // namespace thresher
