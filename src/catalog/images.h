// Documents as sparse vectors of unit length.
#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "weights/weighted_batch.h"

namespace thresher {

struct Feature {
  uint32_t term;
  float weight;
};

class Images {
 public:
  // The terms of an image, at most.
  static constexpr size_t kTerms = 48;

  size_t size() const { return ends_.size(); }
  std::span<const Feature> operator[](size_t index) const {
    return {features_.data() + (index == 0 ? 0 : ends_[index - 1]),
            features_.data() + ends_[index]};
  }

  // Adds to the image that end_image() will end.
  void add(Feature feature) { features_.push_back(feature); }
  void end_image() { ends_.push_back(features_.size()); }
  // Adds the image of a document, whose terms are columns of the corpus. It may be empty.
  void add_document(const WeightedBatch& batch, size_t document);

 private:
  Buffer<Feature> features_;
  Buffer<size_t> ends_;
  Buffer<uint32_t> entries_;
};

}  // namespace thresher
