#pragma once

#include <cstdint>

#include "catalog/images.h"
#include "engine/stage.h"
#include "weights/counted_corpus.h"

namespace thresher {

// The images that a tree is learnt from: all that are not empty, or in a large corpus those of one
// document from each of kSize equal stretches. It depends on the input alone.
struct ImageSample {
  static constexpr uint64_t kSize = 48'000;

  ImageSample(Runner& runner, const CountedCorpus& corpus);

  Images images;
  Buffer<uint64_t> rows;  // Of each in the input, in order.
};

}  // namespace thresher
