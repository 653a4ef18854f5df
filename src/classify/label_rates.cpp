#include "classify/label_rates.h"

#include <utility>

#include "classify/bayes_weights.h"

namespace thresher {

LabelRates::LabelRates(const Labels& labels, const TrainOptions& options) {
  const auto messages = static_cast<float>(total_messages(labels));
  smoothing_ =
      static_cast<float>(options.smoothing_count() / TrainOptions().smoothing_count()) / messages;
  const float added = 0.05F * messages / static_cast<float>(labels.size());
  for (const Label& label : labels) sizes_.push_back(static_cast<float>(label.messages) + added);
}

void LabelRates::keep_greatest(FeatureKey key, Buffer<LabelCount>& counts) const {
  // Pairs and runs of characters are most of the features, and each tells less than a word.
  const size_t most = stands_alone(key) ? 48 : 12;
  if (counts.size() <= most) return;
  // A hash breaks ties, so that they favour no label.
  std::ranges::nth_element(counts, counts.begin() + most, {}, [&](LabelCount entry) {
    return std::pair(-rate(entry), extend_hash(key, entry.label));
  });
  const uint64_t rest = total_of(std::span(counts).subspan(most));
  counts.resize(most);
  std::ranges::sort(counts, {}, [](LabelCount entry) { return entry.label; });
  counts.push_back({sizes_.size(), rest});
}

Background LabelRates::background(std::span<const LabelCount> counts) const {
  Background background{.usual = usual(total_of(counts)), .floor = 0};
  if (kept(counts).size() == counts.size()) return background;
  background.floor = 1;
  for (const LabelCount entry : kept(counts)) {
    background.floor = std::min(background.floor, rate(entry));
  }
  return background;
}

}  // namespace thresher
