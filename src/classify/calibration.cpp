#include "classify/calibration.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "classify/bayes_weights.h"
#include "classify/stored_model.h"

namespace thresher {
namespace {

constexpr size_t kTerms = 5;  // The members of Blend, in order.
using Vector = std::array<double, kTerms>;
using Matrix = std::array<Vector, kTerms>;

constexpr double kFree = -std::numeric_limits<double>::infinity();
constexpr int kMostSteps = 50;
// Fixed, so that sums do not depend on the number of threads.
constexpr size_t kScoresInTask = 16'384;
constexpr size_t kMostFalseAlarms = 4096;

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
  const HeldOut& held_out;
  std::span<const double> log_priors;

  Vector inputs(size_t example, size_t place) const {
    const HeldOutScores& scores = held_out.scores[(example * held_out.width) + place];
    return {scores.svm, scores.bayes, scores.lone_bayes,
            log_priors[held_out.column(example, place)], log_priors.size() == 1 ? 1.0 : 0.0};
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
    std::vector<double> chances(held_out.width);
    for (size_t example = first; example < end; ++example) {
      for (size_t place = 0; place < chances.size(); ++place) {
        chances[place] = dot(point, inputs(example, place)) + held_out.offset(place);
      }
      const Vector truth = inputs(example, held_out.place_of(example, examples[example].label));
      slope.loss += softmax(chances) - dot(point, truth);
      Vector mean{};
      for (size_t place = 0; place < chances.size(); ++place) {
        const Vector values = inputs(example, place);
        for (size_t term = 0; term < kTerms; ++term) mean[term] += chances[place] * values[term];
        slope.add_curvature(values, chances[place]);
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
    const size_t step = (kScoresInTask / held_out.width) + 1;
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

Blend fit_blend(const Problem& problem) {
  Vector point = problem.belief.usual;
  // Most of the way can be found on a few of the examples, whose order is random.
  if (problem.held_out.scores.size() > kScoresInTask) {
    Problem part = problem;
    part.examples = problem.examples.first(problem.examples.size() / 8);
    point = part.minimum_from(point);
  }
  point = problem.minimum_from(point);
  return {point[0], point[1], point[2], point[3], point[4]};
}

// The log-odds of the positive label, for each example that has another.
Buffer<float> false_alarms(const Problem& problem, const Blend& blend, size_t positive) {
  const HeldOut& held_out = problem.held_out;
  Buffer<float> alarms;
  // Of two labels, the first scores zero.
  std::vector<double> scores(std::max<size_t>(held_out.width, 2));
  const std::span<double> places = std::span(scores).last(held_out.width);
  for (size_t example = 0; example < problem.examples.size(); ++example) {
    if (problem.examples[example].label == positive) continue;
    for (size_t place = 0; place < places.size(); ++place) {
      places[place] = blend.of(held_out.scores[(example * places.size()) + place],
                               problem.log_priors[held_out.column(example, place)]) +
                      held_out.offset(place);
    }
    alarms.push_back(static_cast<float>(log_odds(scores, held_out.place_of(example, positive))));
  }
  return alarms;
}

}  // namespace

Calibration calibrate(Runner& runner, const ModelHeader& header, std::span<const Example> examples,
                      const HeldOut& held_out) {
  const std::vector<double> priors = log_priors(header.labels);
  const Problem problem{runner, header.options.is_bayes() ? kBayesBelief : kSvmBelief, examples,
                        held_out, priors};
  Calibration calibration{.blend = fit_blend(problem), .messages = examples.size()};
  const std::optional<size_t> positive = header.positive();
  if (!positive) return calibration;
  Buffer<float> alarms = false_alarms(problem, calibration.blend, *positive);
  calibration.negatives = alarms.size();
  float* const end = alarms.begin() + std::min(alarms.size(), kMostFalseAlarms);
  std::nth_element(alarms.begin(), end, alarms.end(), std::greater());
  std::sort(alarms.begin(), end, std::greater());
  calibration.false_alarms.assign(alarms.begin(), end);
  return calibration;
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
