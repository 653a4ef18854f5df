#include "classify/classifier.h"

#include <algorithm>

#include "base/file.h"
#include "base/units.h"
#include "classify/bayes_weights.h"

namespace thresher {

Classifier::Classifier(StoredModel model)
    : header_(model.header),
      columns_(columns_for(labels().size())),
      features_(options().is_bayes() ? model.counts.keys() : std::span(model.keys)),
      weights_(take_weight_table(model)),
      biases_(model.biases.begin(), model.biases.end()),
      priors_(log_priors(labels())) {
  if (!options().is_bayes()) return;
  const Blend blend = header_.calibration ? header_.calibration->blend : Blend();
  if (!header_.calibration && options().algorithm == Algorithm::kComplement) {
    std::ranges::fill(priors_, 0);
  }
  for (const double prior : priors_) biases_.push_back(blend.of({}, prior));
}

Classifier Classifier::from_bytes(std::string_view file, std::string_view name) {
  return Classifier(StoredModel::read(file, name));
}

Classifier Classifier::open(const std::string& path) {
  // Beside the model, a job needs the program and its batches.
  constexpr uint64_t kRoom = 96 * kMiB;
  const uint64_t file = File::open(path).size();
  uint64_t need = 7 * file;
  try {
    StoredModel model = StoredModel::read(view(read_file(path)), path);
    need = (3 * file) + (model.features() * KeyTable::kBytesPerKey) + weight_table_memory(model);
    return Classifier(std::move(model));
  } catch (const MemoryExceeded&) {
    throw MemoryExceeded("{}: the model does not fit in memory; it needs about --memory {}", path,
                         format_size(kRoom + need));
  }
}

void Classifier::score(size_t rows, std::span<double> sums) const {
  const std::vector<double>& base = rows == 0 ? priors_ : biases_;
  const double factor = scale(rows);
  sums = sums.last(columns_);
  for (size_t column = 0; column < columns_; ++column) {
    sums[column] = base[column] + (factor * sums[column]);
  }
}

}  // namespace thresher
