#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "classify/predictor.h"
#include "engine/stage.h"
#include "output/row_format.h"

namespace thresher {

namespace counter {
inline constexpr std::string_view kBlind = "blind";  // See Prediction::blind.
}

struct LabellingOptions {
  DecisionOptions decision;
  uint32_t explained = 0;  // How many features a row shows.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.decision, self.explained);
  }
};

// Writes a row `id label probability`, and `features` if they are asked for, for each record of the
// runner's input, in order. A skipped record has no label, and a probability of zero. With `live`,
// a table shows each row as it comes.
void label_messages(Runner& runner, const Classifier& classifier, const LabellingOptions& options,
                    RowFormat format, Sink& out, bool live = false);

// Appends an array of {"text", "kind", "weight", "start", "end"}. `message` is the joined fields.
void put_evidence_json(Bytes& out, std::span<const Evidence> evidence, std::string_view message);

}  // namespace thresher
