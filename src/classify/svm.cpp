// Coordinate descent on the dual problem: one example at a time, in a shuffled order.
#include "classify/svm.h"

#include <algorithm>
#include <array>

#include "classify/calibration.h"

namespace thresher {
namespace {

constexpr int kMostPasses = 50;
// A pass has settled if it met at most one gradient beyond kTolerance for so many support vectors.
// A tighter fit labels no better.
constexpr float kTolerance = 0.5F;
constexpr size_t kSupportsPerUnsettled = 50;
// A step along a smaller gradient costs as much as any other, and gains next to nothing.
constexpr float kLeastGradient = 0.05F;
// Examples this far beyond the margin are set aside until the others have settled.
constexpr float kSafeDistance = 0.2F;
constexpr size_t kExamplesAhead = 2;

struct Dual : SvmExample {
  Lanes alpha{};
  Lanes curvature{};  // Zero until it is needed.
};

Lanes greater(Lanes left, Lanes right) { return left > right ? left : right; }
float greatest(Lanes lanes) { return std::max({lanes[0], lanes[1], lanes[2], lanes[3]}); }

class Solver {
 public:
  Solver(std::span<SvmFeature> features, double cost)
      : features_(features.data()), softness_(static_cast<float>(0.5 / cost)) {}

  Lanes solve(std::span<Dual> duals) {
    size_t active = duals.size();
    for (int pass = 0; pass < kMostPasses; ++pass) {
      const bool saw_all = active == duals.size();
      // The examples come in order of hash, so the first pass can read memory straight through.
      if (pass > 0) shuffle(duals.first(active));
      size_t unsettled = 0;
      size_t supports = 0;
      size_t kept = 0;
      for (size_t index = 0; index < active; ++index) {
        if (index + kExamplesAhead < active) prefetch(duals[index + kExamplesAhead].features());
        Dual& dual = duals[index];
        const Lanes gradient = gradient_of(dual);
        const float violation = greatest(greater(-gradient, dual.alpha > 0 ? gradient : Lanes{}));
        unsettled += static_cast<size_t>(violation > kTolerance);
        if (violation > kLeastGradient) step(dual, gradient);
        supports += static_cast<size_t>(dual.alpha[kFullLane] > 0);
        if (greatest(greater(dual.alpha, kSafeDistance - gradient)) > 0) {
          std::swap(dual, duals[kept++]);
        }
      }
      active = kept;
      if (unsettled > supports / kSupportsPerUnsettled) continue;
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

  // In the lane that leaves it out, an example seems far beyond the margin, and so has no effect.
  Lanes gradient_of(const Dual& dual) const {
    // Four sums, so that no addition waits for the one before.
    std::array<Lanes, 4> sums{};
    const uint32_t* row = dual.rows;
    const uint32_t* const end = row + dual.size;
    for (; end - row >= 4; row += 4) {
      sums[0] += features_[row[0]].weight;
      sums[1] += features_[row[1]].weight;
      sums[2] += features_[row[2]].weight;
      sums[3] += features_[row[3]].weight;
    }
    for (; row != end; ++row) sums[0] += features_[*row].weight;
    const Lanes sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    const Lanes gradient = (dual.signed_scale * sum) + (dual.signed_scale > 0 ? bias_ : -bias_) -
                           1 + (softness_ * dual.alpha);
    return Lanes{0, 1, 2, 3} == static_cast<float>(dual.fold) ? Lanes{} + kSafeDistance : gradient;
  }

  void step(Dual& dual, Lanes gradient) {
    const std::span<const uint32_t> rows = dual.features();
    SvmFeature* const features = features_;
    if (dual.curvature[0] == 0) {
      Lanes squares{};
      for (const uint32_t row : rows) squares += features[row].ratio * features[row].ratio;
      dual.curvature = (squares * dual.signed_scale * dual.signed_scale) + 1 + softness_;
    }
    const Lanes change = greater(-gradient / dual.curvature, -dual.alpha);
    dual.alpha += change;
    bias_ += dual.signed_scale > 0 ? change : -change;
    const Lanes amount = change * dual.signed_scale;
    for (const uint32_t row : rows) {
      SvmFeature& feature = features[row];
      feature.weight += amount * feature.ratio * feature.ratio;
    }
  }

  SvmFeature* features_;
  float softness_;
  Lanes bias_{};
  uint64_t random_ = 0;
};

}  // namespace

SvmExample::SvmExample(const Example& example, size_t label)
    : rows(example.rows.data()),
      size(static_cast<uint32_t>(example.rows.size())),
      signed_scale(static_cast<float>((example.label == label ? 1 : -1) * length_scale(size))),
      fold(example.fold) {}

Lanes fit_svm(std::span<const SvmExample> examples, double cost, std::span<SvmFeature> features) {
  Buffer<Dual> duals;
  duals.reserve(examples.size());
  for (const SvmExample& example : examples) duals.push_back({example});
  return Solver(features, cost).solve(duals);
}

}  // namespace thresher
