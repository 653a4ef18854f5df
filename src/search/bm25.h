#pragma once

#include <algorithm>
#include <cstdint>

#include "search/count_filter.h"

namespace thresher {

// Scores are in fixed point, so that a sum is the same in any order and bounds add up exactly. A
// match scores at least one unit.
using Score = int64_t;
inline constexpr double kScoreUnits = 0x1p36;

inline double real_score(Score score) { return static_cast<double>(score) / kScoreUnits; }

struct Bm25Parameters {
  static constexpr double kGreatestK1 = 100;  // Above it, the longest query's score would overflow.

  double k1 = 1.2;
  double b = 0.75;
};

// The scores of one term or phrase in one segment: weight / (1 + damping), where the damping is
// (base + per_length × length) / count.
//
// The segment's bounds are dilutions, (pivot + length) / count. Damping lies between dilution times
// the lesser and the greater of base / pivot and per_length, and with the defaults these are equal.
class Bm25 {
 public:
  Bm25(Bm25Parameters parameters, double mean_length, double idf, float pivot)
      : weight_(idf * (parameters.k1 + 1) * kScoreUnits),
        base_(parameters.k1 * (1 - parameters.b)),
        per_length_(mean_length > 0 ? parameters.k1 * parameters.b / mean_length : 0),
        least_scale_(std::min(base_ / pivot, per_length_) / kMargin),
        greatest_scale_(std::max(base_ / pivot, per_length_) * kMargin) {}

  Score score(uint32_t count, uint32_t length) const {
    return static_cast<Score>(weight_ * (count / (count + base_ + (per_length_ * length)))) + 1;
  }

  // No posting with this dilution or more scores higher.
  Score upper_bound(float dilution) const {
    return static_cast<Score>(weight_ / (1 + (sane(dilution) * least_scale_)) * kMargin) + 2;
  }
  // No posting with this dilution or less scores lower.
  Score lower_bound(float dilution) const {
    return static_cast<Score>(weight_ / (1 + (sane(dilution) * greatest_scale_)) / kMargin);
  }

  // The greatest dilution that may reach `floor`.
  float dilution_for(Score floor) const {
    return static_cast<float>(
        std::clamp(damping_for(floor) / (least_scale_ + (1 / kHuge)), -1.0, kHuge));
  }
  CountFilter filter_for(Score floor) const {
    return {static_cast<float>(base_), static_cast<float>(per_length_),
            static_cast<float>(damping_for(floor))};
  }

 private:
  // More than the rounding of the few float operations behind a dilution or a filter.
  static constexpr double kMargin = 1 + 0x1p-20;
  static constexpr double kHuge = 1e24;

  // A damaged index may hold any bits.
  static double sane(float dilution) {
    return dilution > 0 ? std::min<double>(dilution, kHuge) : 0;
  }

  double damping_for(Score floor) const {
    return floor <= 2 ? kHuge : (weight_ * kMargin / static_cast<double>(floor - 2)) - 1;
  }

  double weight_;
  double base_;
  double per_length_;
  double least_scale_;
  double greatest_scale_;
};

}  // namespace thresher
