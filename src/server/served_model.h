#pragma once

#include <string>

#include "classify/predictor.h"
#include "server/served_part.h"
#include "server/tool_pool.h"

namespace thresher {

class ServedModel final : public Edition {
 public:
  // Throws Error if the file is unsound, or the model cannot do what `decision` asks.
  ServedModel(const std::string& path, const DecisionOptions& decision);

  std::string summary() const override;
  void describe(JsonWriter& json) const override;

  void classify(ApiCall& call) const;

 private:
  void put_verdict(JsonWriter& json, Predictor& predictor, std::string_view message,
                   uint32_t explained) const;

  Classifier classifier_;
  DecisionOptions decision_;
  mutable ToolPool<Predictor> predictors_;
};

}  // namespace thresher
