// Learns from the runner's input, whose records have labels. The result depends on the messages and
// the options alone: not on their order, the threads or the memory.
#pragma once

#include <cstdint>
#include <string_view>

#include "classify/options.h"
#include "classify/stored_model.h"
#include "engine/stage.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kLabels = "labels";
inline constexpr std::string_view kFeatures = "features";
inline constexpr std::string_view kSampled = "sampled";
}  // namespace counter

// Throws Error for fewer than two labels, and TooManyLabels (counting.h).
StoredModel train_classifier(Runner& runner, const TrainOptions& options);

enum class Update : uint8_t { kAdd, kRemove };

// Gives a Naive Bayes model more messages, or takes them back. A model that selected its features
// keeps just those, and a calibrated one keeps its calibration; any other becomes what one run over
// its messages would give. Throws Error for an SVM, and for the removal of more than was added.
StoredModel update_classifier(Runner& runner, const StoredModel& model, Update update);

}  // namespace thresher
