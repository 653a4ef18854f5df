#include "classify/contenders.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "classify/bayes_weights.h"

namespace thresher {
namespace {

constexpr size_t kExamplesInTask = 1024;
constexpr size_t kDrawn = 3;
constexpr double kFirst = std::numeric_limits<double>::infinity();

// Fills `best` with the labels that score most. Of two that tie, the earlier stays.
void take_best(std::span<const double> scores, std::span<uint16_t> best) {
  size_t size = 0;
  double least = -kFirst;
  for (size_t label = 0; label < scores.size(); ++label) {
    if (scores[label] <= least) continue;
    size = std::min(size + 1, best.size());
    size_t place = size - 1;
    for (; place > 0 && scores[best[place - 1]] < scores[label]; --place) {
      best[place] = best[place - 1];
    }
    best[place] = static_cast<uint16_t>(label);
    if (size == best.size()) least = scores[best.back()];
  }
}

// Fills `places` from `first` on with labels that are not yet in it.
void draw_rest(std::span<uint16_t> places, size_t first, size_t labels, uint64_t random) {
  for (uint64_t attempt = 0; first < places.size(); ++attempt) {
    random = extend_hash(random, attempt);
    places[first] = static_cast<uint16_t>((__uint128_t{random} * labels) >> 64);
    if (std::ranges::count(places.first(first), places[first]) == 0) ++first;
  }
}

}  // namespace

HeldOut choose_contenders(Runner& runner, std::span<const Example> examples,
                          const ModelHeader& header, const SparseWeights& bayes) {
  const size_t labels = header.labels.size();
  HeldOut held_out{.width = std::min(labels, kContenders)};
  size_t ranked = held_out.width;
  if (ranked < labels) {
    ranked -= kDrawn;
    held_out.drawn = kDrawn;
    held_out.log_weight = std::log(static_cast<double>(labels - ranked) / kDrawn);
  }
  held_out.scores.resize(examples.size() * held_out.width);
  held_out.contenders.resize(held_out.scores.size());

  const std::vector<double> priors = log_priors(header.labels);
  const std::optional<size_t> positive = header.positive();
  const auto choose = [&](Task& task) {
    std::vector<double> scores(labels);
    const size_t first = task.number() * kExamplesInTask;
    for (size_t index = first; index < std::min(first + kExamplesInTask, examples.size());
         ++index) {
      const Example& example = examples[index];
      const double prior_weight = 1 / length_scale(example.rows.size());
      for (size_t label = 0; label < labels; ++label) scores[label] = prior_weight * priors[label];
      bayes.add(example.rows, scores);
      scores[example.label] = scores[positive.value_or(example.label)] = kFirst;
      const std::span places(&held_out.contenders[index * held_out.width], held_out.width);
      take_best(scores, places.first(ranked));
      draw_rest(places, ranked, labels, index);
    }
  };
  runner.for_each("ranking", (examples.size() + kExamplesInTask - 1) / kExamplesInTask, choose, {});
  return held_out;
}

}  // namespace thresher
