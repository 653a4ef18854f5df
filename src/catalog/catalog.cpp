#include "catalog/catalog.h"

#include <algorithm>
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

// Takes the node of each document, and counts the documents at or under each.
class NodeSizes final : public Sink {
 public:
  explicit NodeSizes(std::span<const TopicTree::Node> nodes)
      : nodes_(nodes), sizes_(nodes.size(), 0) {}

  void write(std::string_view bytes) override {
    for (ByteReader reader(bytes); !reader.empty();) {
      for (auto node = reader.fixed<uint32_t>(); node != kNone; node = nodes_[node].parent) {
        ++sizes_[node];
      }
    }
  }
  uint64_t operator[](uint32_t node) const { return sizes_[node]; }

 private:
  std::span<const TopicTree::Node> nodes_;
  Buffer<uint64_t> sizes_;
};

// The documents of the sample stay where they were clustered, so no leaf is empty.
Buffer<Placement> place_batch(const WeightedBatch& batch, const TopicTree& tree,
                              std::span<const uint64_t> sample_rows) {
  Buffer<Placement> placements(batch.documents(), {.node = kNone, .similarity = 0});
  const uint64_t first = batch.first_row();
  for (auto row = std::ranges::lower_bound(sample_rows, first);
       row != sample_rows.end() && *row < first + placements.size(); ++row) {
    placements[*row - first].node =
        tree.sample_leaves()[static_cast<size_t>(row - sample_rows.begin())];
  }
  Images images;
  for (size_t index = 0; index < batch.documents(); ++index) images.add_document(batch, index);
  tree.place(images, placements);
  return placements;
}

// Lists the tree's nodes as topics, larger siblings first.
class TopicLister {
 public:
  TopicLister(const TopicTree& tree, const NodeSizes& sizes, const LabelSpellings& labels,
              std::vector<Topic>& topics)
      : nodes_(tree.nodes()),
        sizes_(sizes),
        labels_(labels),
        topics_(topics),
        topic_of_(nodes_.size()) {}

  void list(uint64_t documents) {
    add(0, "", 0);
    const uint64_t unplaced = documents - sizes_[0];
    topics_[0].size = documents;
    if (unplaced != 0 && !topics_[0].leaf) {
      topics_.push_back({std::to_string(nodes_[0].children + 1), 1, true, unplaced, {}});
    }
  }

  // Documents without a node go to the last topic.
  uint32_t topic_of(uint32_t node) const {
    return node == kNone ? static_cast<uint32_t>(topics_.size() - 1) : topic_of_[node];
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
  const NodeSizes& sizes_;
  const LabelSpellings& labels_;
  std::vector<Topic>& topics_;
  Buffer<uint32_t> topic_of_;
};

}  // namespace

Catalog::Catalog(Runner& runner, const CatalogOptions& options) {
  CountedCorpus corpus = count_documents(runner, options);
  const uint64_t documents = corpus.shape.rows;
  if (documents > UINT32_MAX) throw Error("a catalogue holds at most {} documents", UINT32_MAX);

  ImageSample sample(runner, corpus);
  const TopicTree tree(runner, sample.images, corpus.shape.columns,
                       shape_for_sample(options, documents));
  sample.images = {};
  LabelSpellings labels(runner, tree, corpus.shape.columns);
  NodeSizes sizes(tree.nodes());
  const std::unique_ptr<Shuffle> placed = runner.make_shuffle();
  visit_batches(runner, corpus, {&sizes}, [&](const WeightedBatch& batch, Task& task) {
    const Buffer<Placement> placements = place_batch(batch, tree, sample.rows);
    for (const Placement placement : placements) put_fixed(task.output(0), placement.node);
    keep_cards(batch, placements, task, *placed);
    labels.gather(batch, task);
  });
  corpus.batches.reset();
  labels.finish();

  topics_charge_.resize(tree.nodes().size() * kBytesPerTopic);
  TopicLister lister(tree, sizes, labels, topics_);
  lister.list(documents);
  runner.totals().add(counter::kTopics, topics_.size() - 1);
  shelves_.emplace(runner, *placed, [&lister](uint32_t node) { return lister.topic_of(node); });
}

void Catalog::write_documents(const Format& format, Sink& out) const {
  Buffer<uint64_t> begins(1, 0);  // The place of each topic's first document.
  for (const Topic& topic : topics_)
    begins.push_back(begins.back() + (topic.leaf ? topic.size : 0));
  shelves_.value().write([&](uint32_t topic, uint64_t place, const Card& card,
                             Bytes& bytes) { format(topic, place - begins[topic], card, bytes); },
                         out);
}

}  // namespace thresher
