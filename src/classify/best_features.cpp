#include "classify/best_features.h"

#include <algorithm>

namespace thresher {

void BestFeatures::write(std::string_view bytes) {
  for (ByteReader in(bytes); !in.empty();) {
    const auto score = in.fixed<float>();
    if (score <= floor_) {
      skip_feature(in);
      continue;
    }
    counts_.read(in, labels_);
    scores_.push_back(score);
    if (2 * counts_.size() > 3 * limits_.features || 2 * counts_.entries() > 3 * limits_.entries) {
      trim();
    }
  }
}

// Twice the limits, for what it holds beyond them and for the steps in which buffers grow.
size_t BestFeatures::most_memory() const {
  constexpr size_t kBytesPerFeature = 28;  // With what trim() takes.
  if (limits_.features == ModelLimits().features) return 0;
  const size_t entries = std::min(limits_.entries, limits_.features * labels_);
  return 2 * ((limits_.features * kBytesPerFeature) + (entries * sizeof(LabelCount)));
}

// Keys are spread evenly, so the latest one tells how far the stream has come.
uint64_t BestFeatures::foreseen_memory() const {
  if (counts_.size() == 0) return 0;
  const double done = static_cast<double>(counts_.keys().back()) / static_cast<double>(UINT64_MAX);
  const double growth = std::min(
      1 / done, 1.5 * static_cast<double>(limits_.features) / static_cast<double>(counts_.size()));
  return static_cast<uint64_t>(static_cast<double>(counts_.memory() + scores_.memory()) * growth);
}

FeatureCounts BestFeatures::finish() && {
  if (counts_.size() > limits_.features || counts_.entries() > limits_.entries) trim();
  return std::move(counts_);
}

// Of the best features. Halves the undecided ones until none is left.
size_t BestFeatures::number_that_fit() const {
  if (counts_.entries() <= limits_.entries) return limits_.features;
  struct Sized {
    float score;
    uint32_t entries;
  };
  Buffer<Sized> ranked;
  for (size_t row = 0; row < counts_.size(); ++row) {
    ranked.push_back({scores_[row], static_cast<uint32_t>(counts_[row].size())});
  }
  size_t room = limits_.entries;
  Sized* first = ranked.begin();
  for (Sized* end = ranked.end(); first != end;) {
    Sized* const middle = first + ((end - first) / 2);
    // Among equal scores the largest come first, so that whichever of them are kept fit.
    std::ranges::nth_element(first, middle, end, std::greater(), [](Sized feature) {
      return std::pair(feature.score, feature.entries);
    });
    size_t entries = 0;
    for (const Sized feature : std::span(first, middle + 1)) entries += feature.entries;
    if (entries > room) {
      end = middle;
    } else {
      room -= entries;
      first = middle + 1;
    }
  }
  return std::min<size_t>(limits_.features, first - ranked.begin());
}

void BestFeatures::trim() {
  const size_t most = number_that_fit();
  Buffer<float> ranked;
  ranked.append(scores_);
  float* const last = ranked.begin() + most - 1;
  std::ranges::nth_element(ranked, last, std::greater());
  floor_ = *last;
  auto ties = std::count(ranked.begin(), last + 1, floor_);
  Buffer<bool> keep;
  float* kept = scores_.data();
  for (const float score : scores_) {
    keep.push_back(score > floor_ || (score == floor_ && ties-- > 0));
    if (keep.back()) *kept++ = score;
  }
  scores_.truncate(kept);
  counts_.filter(keep);
}

}  // namespace thresher
