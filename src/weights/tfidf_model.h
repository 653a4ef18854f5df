// A corpus's vocabulary and document frequencies, with the settings that counted them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/framed_file.h"
#include "text/analysis_options.h"
#include "text/ngrams.h"
#include "weights/weighting.h"

namespace thresher {

inline constexpr FileKind kTfidfModelFile = {"THRTFIDF", 1, "TF-IDF model"};

struct TfidfSettings {
  AnalysisOptions analysis;
  NgramRange ngrams;
  Weighting weighting;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.analysis, self.ngrams, self.weighting);
  }
};

// The contents of a model's frame: this header, then each term, in byte order.
void put_model_header(Bytes& out, const TfidfSettings& settings, CorpusSize corpus);
void put_model_term(Bytes& out, std::string_view term, uint64_t frequency);

// Immutable, so thread-safe.
class TfidfModel {
 public:
  // Reads and verifies the whole file.
  explicit TfidfModel(const std::string& path);

  const TfidfSettings& settings() const { return settings_; }
  CorpusSize corpus() const { return corpus_; }

  // Terms go by their rank in byte order, which is also their column.
  size_t size() const { return offsets_.size(); }
  std::string_view term(size_t column) const;
  uint64_t frequency(size_t column) const;
  // The column of the first term that is not before `text`. It is quicker for a near `from`, before
  // which it does not look.
  size_t lower_bound(std::string_view text, size_t from = 0) const;
  std::optional<size_t> find(std::string_view text) const;

 private:
  Bytes file_;
  Buffer<uint64_t> offsets_;  // Of each term in the file.
  TfidfSettings settings_;
  CorpusSize corpus_;
};

}  // namespace thresher
