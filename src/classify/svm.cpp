// Coordinate descent on the dual problem: one example at a time, in a shuffled order.
#include "classify/svm.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "classify/calibration.h"

namespace thresher {
namespace {

constexpr int kMostPasses = 50;
// On the largest gradient. A tighter fit labels no better.
constexpr float kTolerance = 0.5F;
// Examples this far beyond the margin are set aside until the others have settled.
constexpr float kSafeDistance = 0.3F;

struct Dual {
  const uint32_t* rows;
  uint32_t size;
  float signed_scale;  // Negative for the other labels.
  float curvature;     // Zero until it is needed.
  float alpha;
};

class Solver {
 public:
  Solver(std::span<SvmFeature> features, double cost)
      : features_(features.data()), softness_(static_cast<float>(0.5 / cost)) {}

  double solve(std::span<Dual> duals) {
    size_t active = duals.size();
    for (int pass = 0; pass < kMostPasses; ++pass) {
      const bool saw_all = active == duals.size();
      // The examples come in order of hash, so the first pass can read memory straight through.
      if (pass > 0) shuffle(duals.first(active));
      float worst = 0;
      size_t kept = 0;
      for (size_t index = 0; index < active; ++index) {
        if (index + 2 < active) __builtin_prefetch(duals[index + 2].rows);
        Dual& dual = duals[index];
        const float gradient = gradient_of(dual);
        if (dual.alpha > 0 || gradient < 0) {
          worst = std::max(worst, std::abs(gradient));
          step(dual, gradient);
        }
        if (dual.alpha > 0 || gradient < kSafeDistance) std::swap(dual, duals[kept++]);
      }
      active = kept;
      if (worst > kTolerance) continue;
      if (saw_all) break;
      active = duals.size();
    }
    return bias_;
  }

 private:
  void shuffle(std::span<Dual> duals) {
    for (size_t size = duals.size(); size > 1; --size) {
      random_ = extend_hash(random_, size);
      std::swap(duals[size - 1], duals[(__uint128_t{random_} * size) >> 64]);
    }
  }

  float gradient_of(const Dual& dual) const {
    // Four sums, so that no addition waits for the one before.
    std::array<float, 4> sums{};
    uint32_t index = 0;
    for (; index + 4 <= dual.size; index += 4) {
      sums[0] += features_[dual.rows[index]].weight;
      sums[1] += features_[dual.rows[index + 1]].weight;
      sums[2] += features_[dual.rows[index + 2]].weight;
      sums[3] += features_[dual.rows[index + 3]].weight;
    }
    for (; index < dual.size; ++index) sums[0] += features_[dual.rows[index]].weight;
    const float sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return (dual.signed_scale * sum) + (dual.signed_scale > 0 ? bias_ : -bias_) - 1 +
           (softness_ * dual.alpha);
  }

  void step(Dual& dual, float gradient) {
    const std::span<const uint32_t> rows(dual.rows, dual.size);
    if (dual.curvature == 0) {
      float squares = 0;
      for (const uint32_t row : rows) squares += features_[row].ratio * features_[row].ratio;
      dual.curvature = (squares * dual.signed_scale * dual.signed_scale) + 1 + softness_;
    }
    const float change = std::max(-gradient / dual.curvature, -dual.alpha);
    dual.alpha += change;
    bias_ += dual.signed_scale > 0 ? change : -change;
    const float amount = change * dual.signed_scale;
    for (const uint32_t row : rows) {
      SvmFeature& feature = features_[row];
      feature.weight += amount * feature.ratio * feature.ratio;
    }
  }

  SvmFeature* features_;
  float softness_;
  float bias_ = 0;
  uint64_t random_ = 0;
};

}  // namespace

double fit_svm(std::span<const Example> examples, size_t label, size_t held_out_fold, double cost,
               std::span<SvmFeature> features) {
  Buffer<Dual> duals;
  duals.reserve(examples.size());
  for (const Example& example : examples) {
    if (example.fold == held_out_fold) continue;
    const auto scale = static_cast<float>(length_scale(example.rows.size()));
    duals.push_back({.rows = example.rows.data(),
                     .size = static_cast<uint32_t>(example.rows.size()),
                     .signed_scale = example.label == label ? scale : -scale});
  }
  return Solver(features, cost).solve(duals);
}

}  // namespace thresher
