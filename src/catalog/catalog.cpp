#include "catalog/catalog.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "catalog/labels.h"
#include "catalog/sample.h"
#include "catalog/topic_tree.h"

namespace thresher {
namespace {

constexpr uint32_t kNone = TopicTree::kNone;
// Only the commonest terms are used, which bounds the memory of the clusters' sums.
constexpr uint64_t kMostTerms = 50'000;
constexpr size_t kBytesPerTopic = 384;

CountedCorpus count_documents(Runner& runner, const CatalogOptions& options) {
  const TfidfSettings settings{
      .analysis = options.analysis,
      .weighting = {.tf = Tf::kLog, .idf = Idf::kBm25, .norm = Norm::kNone}};
  TermLimits limits = options.limits;
  limits.max_features = kMostTerms;
  // One document alone has no terms then, which is no fault of the options.
  if (limits.max_df == TermLimits().max_df) limits.max_df = {.value = INFINITY, .fraction = false};
  return count_corpus(
      runner, {.settings = settings,
               .limits = limits,
               .make_counter = [&options] { return make_document_counter(options.analysis); },
               .expansion = 48});
}

TreeShape shape_for_sample(const CatalogOptions& options, uint64_t documents) {
  const auto all = static_cast<double>(documents);
  const double size = options.topic_size ? *options.topic_size : std::max(2 * std::sqrt(all), 10.0);
  const double scale = documents > ImageSample::kSize ? ImageSample::kSize / all : 1;
  return {options.branches, options.depth, std::max<size_t>(static_cast<size_t>(size * scale), 1)};
}

// By row. The documents of the sample stay where they were clustered, so no leaf is empty.
Buffer<Placement> place_documents(Runner& runner, const CountedCorpus& corpus,
                                  const TopicTree& tree, std::span<const uint64_t> sample_rows,
                                  LabelSpellings& labels) {
  Buffer<Placement> placements(corpus.shape.rows, {.node = kNone, .similarity = 0});
  for (size_t index = 0; index < sample_rows.size(); ++index) {
    placements[sample_rows[index]].node = tree.sample_leaves()[index];
  }
  visit_batches(runner, corpus, {}, [&](const WeightedBatch& batch, Task& task) {
    Images images;
    for (size_t index = 0; index < batch.documents(); ++index) images.add_document(batch, index);
    tree.place(images, std::span(placements).subspan(batch.first_row(), batch.documents()));
    labels.gather(batch, task);
  });
  labels.finish();
  return placements;
}

// Lists the tree's nodes as topics, larger siblings first.
class TopicLister {
 public:
  TopicLister(const TopicTree& tree, const LabelSpellings& labels, std::vector<Topic>& topics)
      : nodes_(tree.nodes()),
        labels_(labels),
        topics_(topics),
        sizes_(nodes_.size(), 0),
        topic_of_(nodes_.size()) {}

  // Leaves in each placement the index of its topic instead of its node.
  void list(std::span<Placement> placements) {
    for (const Placement placement : placements) {
      if (placement.node != kNone) ++sizes_[placement.node];
    }
    for (size_t node = nodes_.size() - 1; node > 0; --node) {
      sizes_[nodes_[node].parent] += sizes_[node];
    }
    add(0, "", 0);
    const uint64_t unplaced = placements.size() - sizes_[0];
    topics_[0].size = placements.size();
    if (unplaced != 0 && !topics_[0].leaf) {
      topics_.push_back({std::to_string(nodes_[0].children + 1), 1, true, unplaced, {}});
    }
    const auto last = static_cast<uint32_t>(topics_.size() - 1);
    for (Placement& placement : placements) {
      placement.node = placement.node == kNone ? last : topic_of_[placement.node];
    }
  }

 private:
  void add(uint32_t index, const std::string& id, uint32_t depth) {
    const TopicTree::Node& node = nodes_[index];
    topic_of_[index] = static_cast<uint32_t>(topics_.size());
    topics_.push_back({id, depth, node.children == 0, sizes_[index], labels_.of(node)});
    std::vector<uint32_t> children(node.children);
    std::iota(children.begin(), children.end(), node.first_child);
    std::ranges::sort(children, {},
                      [this](uint32_t child) { return std::pair(~sizes_[child], child); });
    for (size_t rank = 0; rank < children.size(); ++rank) {
      add(children[rank], fmt::format("{}{}{}", id, depth == 0 ? "" : ".", rank + 1), depth + 1);
    }
  }

  std::span<const TopicTree::Node> nodes_;
  const LabelSpellings& labels_;
  std::vector<Topic>& topics_;
  Buffer<uint64_t> sizes_;
  Buffer<uint32_t> topic_of_;
};

// Emits each card under its place in the output: by topic, then by similarity, then by row.
void emit_cards(Runner& runner, const CountedCorpus& corpus, std::span<const Placement> placements,
                Shuffle& cards) {
  Buffer<uint32_t> places(placements.size());
  {
    Buffer<uint32_t> rows(placements.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {}, [placements](uint32_t row) {
      const Placement placement = placements[row];
      // The bits of floats that are not negative sort as they do.
      const uint32_t distance = ~std::bit_cast<uint32_t>(placement.similarity);
      return std::pair((uint64_t{placement.node} << 32) | distance, row);
    });
    for (uint32_t place = 0; place < rows.size(); ++place) places[rows[place]] = place;
  }
  visit_batches(runner, corpus, {}, [&](const WeightedBatch& batch, Task& task) {
    Buffer<uint64_t> order(batch.documents());
    for (size_t document = 0; document < order.size(); ++document) {
      order[document] = (uint64_t{places[batch.first_row() + document]} << 32) | document;
    }
    std::ranges::sort(order);
    BlockBuilder block(task.new_origin());
    for (const uint64_t entry : order) {
      block.payload().append(batch.id(static_cast<uint32_t>(entry)));
      block.add(number_key(entry >> 32), 1);
    }
    task.emit(cards, std::move(block).finish());
  });
}

class CardWriter final : public Reducer {
 public:
  // `ends` has the place after each topic's own documents.
  CardWriter(const Buffer<uint64_t>& ends, const Catalog::Format& format)
      : ends_(ends), format_(format) {}

  void reduce(Slice& slice, Task& task) override {
    for (const Group& card : slice.groups()) {
      const uint64_t place = key_number(card.key);
      const auto topic =
          static_cast<size_t>(std::ranges::upper_bound(ends_, place) - ends_.begin());
      const uint64_t rank = place - (topic == 0 ? 0 : ends_[topic - 1]);
      format_(topic, rank, Card::decode(slice.payload(card.parts.front())), task.output(0));
      task.offer_output();
    }
  }

 private:
  const Buffer<uint64_t>& ends_;
  const Catalog::Format& format_;
};

}  // namespace

Catalog::Catalog(Runner& runner, const CatalogOptions& options)
    : runner_(runner), cards_(runner.make_shuffle()) {
  const CountedCorpus corpus = count_documents(runner, options);
  const uint64_t documents = corpus.shape.rows;
  if (documents > UINT32_MAX) throw Error("a catalogue holds at most {} documents", UINT32_MAX);

  ImageSample sample(runner, corpus);
  const TopicTree tree(runner, sample.images, corpus.shape.columns,
                       shape_for_sample(options, documents));
  sample.images = {};
  LabelSpellings labels(runner, tree, corpus.shape.columns);
  Buffer<Placement> placements = place_documents(runner, corpus, tree, sample.rows, labels);

  topics_charge_.resize(tree.nodes().size() * kBytesPerTopic);
  TopicLister(tree, labels, topics_).list(placements);
  runner.totals().add(counter::kTopics, topics_.size() - 1);
  emit_cards(runner, corpus, placements, *cards_);
}

void Catalog::write_documents(const Format& format, Sink& out) const {
  Buffer<uint64_t> ends;
  uint64_t end = 0;
  for (const Topic& topic : topics_) ends.push_back(end += topic.leaf ? topic.size : 0);
  runner_.reduce(
      *cards_,
      {.name = "writing", .make_reducer = maker<CardWriter>(ends, format), .outputs = {&out}});
}

}  // namespace thresher
