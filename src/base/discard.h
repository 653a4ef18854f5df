#pragma once

#include <string_view>

#include "base/sink.h"

namespace thresher {

// Takes a stream and keeps none of it.
class Discard final : public Sink {
 public:
  void write(std::string_view /*bytes*/) override {}
};

}  // namespace thresher
