#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/document_counter.h"
#include "catalog/shelves.h"
#include "engine/stage.h"
#include "text/analysis_options.h"
#include "weights/term_limits.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kTopics = "topics";  // At all levels below the root.
}

struct CatalogOptions {
  static constexpr uint32_t kMostBranches = 64;
  static constexpr uint32_t kMostDepth = 12;

  AnalysisOptions analysis;
  // A term of one document can put it with no other.
  TermLimits limits{.min_df = {.value = 2, .fraction = false}};
  uint32_t branches = 8;  // Subtopics of a topic, at most. From 2 to kMostBranches.
  uint32_t depth = 6;     // Levels of topics, at most. From 1 to kMostDepth.
  // A topic of more documents is divided. By default twice the square root of them all, or 10.
  std::optional<uint32_t> topic_size;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.analysis, self.limits, self.branches, self.depth, self.topic_size);
  }
};

struct Topic {
  std::string
      id;  // "2.1" is the largest subtopic of the second largest topic. The root's is empty.
  uint32_t depth;  // The root's is zero.
  bool leaf;       // Only a leaf has documents of its own.
  uint64_t size;   // Its documents and its subtopics'.
  // Best first. The last topic has none if it holds the documents without a term to go by.
  std::vector<std::string> labels;
};

// A topic tree over all documents of a runner's input. The tree is learnt from a sample of a fixed
// size and the documents stay in a shuffle, so memory does not grow with their number.
class Catalog {
 public:
  // Reads the input. The runner must outlive this.
  Catalog(Runner& runner, const CatalogOptions& options);

  // Each before its subtopics, from the root on.
  const std::vector<Topic>& topics() const { return topics_; }

  // Appends what is to be written for a document: the one of that `rank` in the topic of that
  // index.
  using Format = std::function<void(size_t topic, uint64_t rank, const Card&, Bytes& out)>;
  // Writes the documents by topic, the most typical first. `format` runs on several threads.
  void write_documents(const Format& format, Sink& out) const;

 private:
  std::vector<Topic> topics_;
  MemoryCharge topics_charge_;
  std::optional<Shelves> shelves_;
};

}  // namespace thresher
