#include "catalog/labels.h"

#include <functional>
#include <map>

#include "catalog/document_counter.h"

namespace thresher {
namespace {

// Shares each term with its commonest spelling. Of equals it takes the last in byte order, which
// puts small letters before capitals.
class SpellingCounter final : public Reducer {
 public:
  void reduce(Slice& slice, Task& task) override {
    for (const Group& term : slice.groups()) {
      std::map<std::string, uint64_t, std::greater<>> counts;
      for (const Part& part : term.parts) {
        for_spellings(slice.payload(part), [&counts](std::string_view spelling, uint64_t count) {
          counts[std::string(spelling)] += count;
        });
      }
      const auto count_of = [](const auto& entry) { return entry.second; };
      put_varint(task.shared(), key_number(term.key));
      put_string(task.shared(), std::ranges::max_element(counts, {}, count_of)->first);
    }
  }
};

}  // namespace

LabelSpellings::LabelSpellings(Runner& runner, const TopicTree& tree, size_t terms)
    : runner_(runner), spellings_(runner.make_shuffle()), is_label_(terms, 0) {
  for (const TopicTree::Node& node : tree.nodes()) {
    for (const uint32_t term : node.labels) {
      if (term != TopicTree::kNone) is_label_[term] = 1;
    }
  }
}

void LabelSpellings::gather(const WeightedBatch& batch, Task& task) const {
  BlockBuilder block(task.new_origin());
  for (size_t rank = 0; rank < batch.columns().size(); ++rank) {
    if (!batch.is_kept(rank) || is_label_[batch.columns()[rank]] == 0) continue;
    block.payload().append(batch.counts().terms[rank]);
    block.add(number_key(batch.columns()[rank]), 1);
  }
  task.emit(*spellings_, std::move(block).finish());
}

void LabelSpellings::finish() {
  winners_ =
      runner_.reduce(*spellings_, {.name = "labelling", .make_reducer = maker<SpellingCounter>()})
          .shared;
  spellings_.reset();
  spelling_.assign(is_label_.size(), {});
  for (ByteReader reader(view(winners_)); !reader.empty();) {
    const uint64_t term = reader.varint();
    spelling_[term] = reader.string();
  }
}

std::vector<std::string> LabelSpellings::of(const TopicTree::Node& node) const {
  std::vector<std::string> labels;
  for (const uint32_t term : node.labels) {
    if (term != TopicTree::kNone) labels.emplace_back(spelling_[term]);
  }
  return labels;
}

}  // namespace thresher
