#pragma once

#include <array>
#include <cstdint>

#include "engine/stage.h"
#include "output/matrix_sink.h"
#include "output/row_format.h"
#include "weights/term_limits.h"
#include "weights/tfidf_model.h"

namespace thresher {

enum class TfidfLayout : uint8_t {
  kRows,    // id, term, weight; by document.
  kHadoop,  // By term. In TSV and SequenceFiles: term|id, and the weight to eight decimals.
};
inline constexpr auto kTfidfLayouts = std::to_array<Named<TfidfLayout>>({
    {"rows", TfidfLayout::kRows},
    {"hadoop", TfidfLayout::kHadoop},
});

struct TfidfOptions {
  TfidfSettings settings;
  TermLimits limits;
  TfidfLayout layout = TfidfLayout::kRows;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.settings, self.limits, self.layout);
  }
};

// At most one of these.
struct TfidfModels {
  const TfidfModel* apply = nullptr;  // Its analysis and n-grams must be those of the options.
  Sink* save = nullptr;
};

// What a matrix's rows and columns stand for: a line each, escaped as in TSV.
struct MatrixLabels {
  Sink& ids;
  Sink& terms;
};

// Each of these weighs the runner's input.
void tfidf_rows(Runner& runner, const TfidfOptions& options, TfidfModels models, RowFormat format,
                Sink& out);
void tfidf_matrix(Runner& runner, const TfidfOptions& options, TfidfModels models,
                  MatrixSink& matrix, MatrixLabels labels);
void tfidf_matrix_market(Runner& runner, const TfidfOptions& options, TfidfModels models, Sink& out,
                         MatrixLabels labels);

}  // namespace thresher
