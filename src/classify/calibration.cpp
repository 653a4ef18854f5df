#include "classify/calibration.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace thresher {
namespace {

constexpr size_t kTerms = 5;  // The members of Blend, in order.
using Vector = std::array<double, kTerms>;
using Matrix = std::array<Vector, kTerms>;

constexpr double kFree = -std::numeric_limits<double>::infinity();
constexpr int kMostSteps = 50;
// Fixed, so that sums do not depend on the number of threads.
constexpr size_t kScoresInTask = 16'384;

// What is believed before any message is seen: a normal distribution, cut off so that no handful of
// messages can turn the evidence around.
struct Belief {
  Vector usual;
  Vector precision;
  Vector least;
};
constexpr Belief kSvmBelief = {{2.5, 0.05, 0.7, 0, 0}, {1, 16, 4, 4, 1}, {0.5, 0, 0, kFree, kFree}};
constexpr Belief kBayesBelief = {{0, 1.5, 0, 1, 0}, {1, 1, 1, 4, 1}, {0, 0.1, 0, kFree, kFree}};

double dot(const Vector& left, const Vector& right) {
  double sum = 0;
  for (size_t term = 0; term < kTerms; ++term) sum += left[term] * right[term];
  return sum;
}

// Gaussian elimination, which needs no pivoting for a positive definite matrix.
Vector solve(Matrix matrix, Vector values) {
  for (size_t pivot = 0; pivot < kTerms; ++pivot) {
    for (size_t row = 0; row < kTerms; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (size_t term = 0; term < kTerms; ++term)
        matrix[row][term] -= factor * matrix[pivot][term];
      values[row] -= factor * values[pivot];
    }
  }
  for (size_t term = 0; term < kTerms; ++term) values[term] /= matrix[term][term];
  return values;
}

// The loss at a point, and its first two derivatives.
struct Slope {
  double loss = 0;
  Vector gradient{};
  Matrix curvature{};

  void add(const Slope& other) {
    loss += other.loss;
    for (size_t row = 0; row < kTerms; ++row) {
      gradient[row] += other.gradient[row];
      for (size_t term = 0; term < kTerms; ++term)
        curvature[row][term] += other.curvature[row][term];
    }
  }

  void add_curvature(const Vector& inputs, double weight) {
    for (size_t row = 0; row < kTerms; ++row) {
      const double factor = weight * inputs[row];
      for (size_t term = 0; term < kTerms; ++term) curvature[row][term] += factor * inputs[term];
    }
  }
};

struct Problem {
  Runner& runner;
  const Belief& belief;
  std::span<const Example> examples;
  std::span<const HeldOutScores> scores;
  std::span<const double> log_priors;

  Vector inputs(size_t example, size_t column) const {
    const HeldOutScores& held_out = scores[(example * log_priors.size()) + column];
    return {held_out.svm, held_out.bayes, held_out.lone_bayes, log_priors[column],
            log_priors.size() == 1 ? 1.0 : 0.0};
  }

  Slope of_two_labels(const Vector& point, size_t first, size_t end) const {
    Slope slope;
    constexpr double kCertain = 20;  // Log-odds beyond which a right answer adds nothing.
    for (size_t example = first; example < end; ++example) {
      const Vector values = inputs(example, 0);
      const double sign = examples[example].label == 1 ? 1 : -1;
      const double margin = sign * dot(point, values);
      if (margin > kCertain) continue;
      const double lesser = std::exp(-std::abs(margin));
      const double wrong = (margin > 0 ? lesser : 1) / (1 + lesser);
      slope.loss += std::log(1 + lesser) + std::max(-margin, 0.0);
      for (size_t term = 0; term < kTerms; ++term)
        slope.gradient[term] -= sign * wrong * values[term];
      slope.add_curvature(values, wrong * (1 - wrong));
    }
    return slope;
  }

  Slope of_many_labels(const Vector& point, size_t first, size_t end) const {
    Slope slope;
    std::vector<double> chances(log_priors.size());
    for (size_t example = first; example < end; ++example) {
      for (size_t label = 0; label < chances.size(); ++label) {
        chances[label] = dot(point, inputs(example, label));
      }
      const Vector truth = inputs(example, examples[example].label);
      slope.loss += softmax(chances) - dot(point, truth);
      Vector mean{};
      for (size_t label = 0; label < chances.size(); ++label) {
        const Vector values = inputs(example, label);
        for (size_t term = 0; term < kTerms; ++term) mean[term] += chances[label] * values[term];
        slope.add_curvature(values, chances[label]);
      }
      slope.add_curvature(mean, -1);
      for (size_t term = 0; term < kTerms; ++term) slope.gradient[term] += mean[term] - truth[term];
    }
    return slope;
  }

  Slope slope_at(const Vector& point) const {
    Slope slope;
    for (size_t term = 0; term < kTerms; ++term) {
      const double distance = point[term] - belief.usual[term];
      slope.loss += belief.precision[term] * distance * distance / 2;
      slope.gradient[term] = belief.precision[term] * distance;
      slope.curvature[term][term] = belief.precision[term];
    }
    const size_t step = (kScoresInTask / log_priors.size()) + 1;
    std::vector<Slope> parts((examples.size() + step - 1) / step);
    const auto find_part = [&](Task& task) {
      const size_t first = task.number() * step;
      const size_t end = std::min(first + step, examples.size());
      parts[task.number()] = log_priors.size() == 1 ? of_two_labels(point, first, end)
                                                    : of_many_labels(point, first, end);
    };
    runner.for_each("calibrating", parts.size(), find_part, {});
    for (const Slope& part : parts) slope.add(part);
    return slope;
  }

  // Newton's step, in which the terms that it would push through their bounds stay on them.
  Vector step_from(const Vector& point, Slope slope) const {
    while (true) {
      const Vector step = solve(slope.curvature, slope.gradient);
      size_t held = 0;
      while (held < kTerms && (point[held] > belief.least[held] || step[held] <= 0)) ++held;
      if (held == kTerms) return step;
      slope.gradient[held] = 0;
      for (size_t term = 0; term < kTerms; ++term) {
        slope.curvature[held][term] = slope.curvature[term][held] = term == held ? 1 : 0;
      }
    }
  }

  Vector minimum_from(Vector point) const {
    Slope slope = slope_at(point);
    double stride = 1;
    for (int count = 0; count < kMostSteps; ++count) {
      const Vector step = step_from(point, slope);
      if (dot(step, slope.gradient) < 0.01) break;
      Vector next{};
      for (size_t term = 0; term < kTerms; ++term) {
        next[term] = std::max(point[term] - (stride * step[term]), belief.least[term]);
      }
      const Slope next_slope = slope_at(next);
      if (next_slope.loss < slope.loss) {
        point = next;
        slope = next_slope;
        stride = std::min(1.0, 2 * stride);
      } else {
        stride /= 4;
      }
    }
    return point;
  }
};

}  // namespace

Blend fit_blend(Runner& runner, Algorithm algorithm, std::span<const Example> examples,
                std::span<const HeldOutScores> scores, std::span<const double> log_priors) {
  const Belief& belief = algorithm == Algorithm::kNbsvm ? kSvmBelief : kBayesBelief;
  Vector point = belief.usual;
  // Most of the way can be found on a few of the examples, whose order is random.
  if (scores.size() > kScoresInTask) {
    point = Problem{runner, belief, examples.first(examples.size() / 8), scores, log_priors}
                .minimum_from(point);
  }
  point = Problem{runner, belief, examples, scores, log_priors}.minimum_from(point);
  return {point[0], point[1], point[2], point[3], point[4]};
}

double softmax(std::span<double> scores) {
  const double greatest = std::ranges::max(scores);
  double sum = 0;
  for (double& score : scores) sum += score = score == greatest ? 1 : std::exp(score - greatest);
  for (double& score : scores) score /= sum;
  return greatest + std::log(sum);
}

double log_odds(std::span<const double> scores, size_t label) {
  if (scores.size() == 2) return scores[label] - scores[1 - label];
  double greatest = -std::numeric_limits<double>::infinity();
  for (size_t other = 0; other < scores.size(); ++other) {
    if (other != label) greatest = std::max(greatest, scores[other]);
  }
  double sum = 0;
  for (size_t other = 0; other < scores.size(); ++other) {
    if (other != label) sum += std::exp(scores[other] - greatest);
  }
  return scores[label] - greatest - std::log(sum);
}

}  // namespace thresher
