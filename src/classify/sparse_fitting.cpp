#include "classify/sparse_fitting.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "classify/bayes_weights.h"
#include "classify/contenders.h"
#include "classify/label_rates.h"
#include "classify/label_view.h"

namespace thresher {
namespace {

constexpr size_t kMostTasks = 32;
// A label that contends for most of the sample learns from as much as fills this part of it.
constexpr size_t kLargestShare = 4;
// Smaller weights are a sixth of a model, and change no accuracy.
constexpr float kLeastWeight = 0.1F;

// A list for each label, made by a counting sort.
template <class Item>
class ByLabel {
 public:
  ByLabel() = default;
  // `list` calls its argument with each label and item. It runs twice.
  template <class List>
  ByLabel(size_t labels, const List& list) : ends_(labels) {
    list([&](size_t label, Item /*item*/) { ++ends_[label]; });
    items_.resize(std::reduce(ends_.begin(), ends_.end()));
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), size_t{0});
    list([&](size_t label, Item item) { items_[ends_[label]++] = item; });
  }

  std::span<Item> operator[](size_t label) {
    return {items_.data() + (label == 0 ? 0 : ends_[label - 1]), items_.data() + ends_[label]};
  }

 private:
  std::vector<size_t> ends_;
  Buffer<Item> items_;
};

// A feature of one label.
struct Cell {
  uint32_t row : 31;
  uint32_t alone : 1;  // See stands_alone().
  float value;         // Its count; once the label is fitted, its weight in the SVM.
};

class SparseFitter {
 public:
  explicit SparseFitter(StoredModel& model)
      : model_(model),
        labels_(model.header.labels.size()),
        most_rows_(model.header.options.sample_size / kLargestShare / sizeof(uint32_t)),
        rates_(model.header.labels, model.header.options) {}

  // The order of the steps keeps the peak of memory low.
  void run(Runner& runner, std::unique_ptr<Shuffle> candidates) {
    take_counts();
    const Sample sample = draw_sample(runner, std::move(candidates), model_.header.options,
                                      model_.header.labels, KeyTable(model_.keys));
    examples_ = sample.examples;
    make_cells();
    find_scales();
    held_out_ = choose_contenders(runner, examples_, model_.header, model_.sparse);
    places_ = ByLabel<size_t>(labels_, [&](const auto& add) {
      for (size_t place = 0; place < held_out_.contenders.size(); ++place) {
        add(held_out_.contenders[place], place);
      }
    });
    model_.biases.resize(labels_);
    const size_t tasks = std::min(labels_, kMostTasks);
    const auto fit_some = [&](Task& task) {
      LabelView view(model_.keys.size());
      for (size_t label = task.number(); label < labels_; label += tasks) fit(label, view);
    };
    runner.for_each("fitting", tasks, fit_some, {});
    model_.header.calibration = calibrate(runner, model_.header, examples_, held_out_);
    mix(model_.header.calibration->blend);
  }

 private:
  // The counts move to the sparse weights, where they take less room.
  void take_counts() {
    const FeatureCounts counts = std::exchange(model_.counts, {});
    model_.keys.append(counts.keys());
    SparseWeights& sparse = model_.sparse;
    sparse.entries.reserve(counts.entries());
    sparse.starts.reserve(counts.size() + 1);
    sparse.starts.push_back(0);
    backgrounds_.reserve(counts.size());
    for (size_t row = 0; row < counts.size(); ++row) {
      backgrounds_.push_back(rates_.background(counts[row]));
      for (const LabelCount entry : rates_.kept(counts[row])) {
        sparse.entries.push_back(
            {static_cast<uint16_t>(entry.label), static_cast<float>(entry.count)});
      }
      sparse.starts.push_back(static_cast<uint32_t>(sparse.entries.size()));
    }
  }

  // They move on to the cells, and leave Naive Bayes weights in their place.
  void make_cells() {
    SparseWeights& sparse = model_.sparse;
    cells_ = ByLabel<Cell>(labels_, [&](const auto& add) {
      for (uint32_t row = 0; row < model_.keys.size(); ++row) {
        const auto alone = static_cast<uint32_t>(stands_alone(model_.keys[row]));
        for (const SparseWeights::Entry entry : sparse[row])
          add(entry.label, {row, alone, entry.weight});
      }
    });
    for (size_t row = 0; row < model_.keys.size(); ++row) {
      for (uint32_t index = sparse.starts[row]; index < sparse.starts[row + 1]; ++index) {
        SparseWeights::Entry& entry = sparse.entries[index];
        entry.weight = backgrounds_[row].weight(entry.weight / rates_.size(entry.label));
      }
    }
  }

  // A model without the example would not know the features that only it has.
  void find_scales() {
    for (const Example& example : examples_) {
      const float own = rates_.usual(example.copies);
      const auto known = std::ranges::count_if(
          example.rows, [&](uint32_t row) { return backgrounds_[row].usual > own; });
      scales_.push_back(static_cast<float>(length_scale(known)));
    }
  }

  size_t example_of(size_t place) const { return place / held_out_.width; }

  // The first of them that the view has room for.
  std::span<const SvmExample> show(LabelView& view, std::span<const size_t> places) const {
    return view.show(places.size(), most_rows_, [&](size_t index) -> const Example& {
      return examples_[example_of(places[index])];
    });
  }

  void fit(size_t label, LabelView& view) {
    const std::span<Cell> cells = cells_[label];
    view.start(label);
    for (const Cell cell : cells) view.add_feature(cell.row);
    Buffer<SvmFeature> features = ratios_of(label, view);

    std::span<const size_t> places = places_[label];
    std::span<const SvmExample> shown = show(view, places);
    const Lanes bias = fit_svm(shown, model_.header.options.cost, features);
    for (; !shown.empty(); shown = show(view, places)) {
      for (size_t index = 0; index < shown.size(); ++index) {
        HeldOutScores sums{};
        const size_t lane = shown[index].fold;
        for (const uint32_t row : shown[index].features()) {
          sums.add(features[row].weight[lane], features[row].ratio[lane], cells[row].alone != 0);
        }
        held_out_.scores[places[index]] =
            sums.scaled(scales_[example_of(places[index])], bias[lane]);
      }
      places = places.subspan(shown.size());
    }
    model_.biases[label] = bias[kFullLane];
    for (size_t row = 0; row < cells.size(); ++row) {
      cells[row].value = features[row].weight[kFullLane];
    }
  }

  // The label's Naive Bayes weights, in each lane without the examples of its fold.
  Buffer<SvmFeature> ratios_of(size_t label, LabelView& view) {
    const std::span<const Cell> cells = cells_[label];
    // Until the last step, the ratios are counts.
    Buffer<SvmFeature> features;
    features.reserve(cells.size());
    for (const Cell cell : cells) features.push_back({Lanes{}, Lanes{} + cell.value});
    Lanes size = Lanes{} + rates_.size(label);
    for (const size_t& place : places_[label]) {
      const Example& example = examples_[example_of(place)];
      if (example.label != label) continue;
      Lanes copies{};
      copies[example.fold] = static_cast<float>(example.copies);
      size -= copies;
      const SvmExample shown = show(view, {&place, 1})[0];
      for (const uint32_t row : shown.features()) features[row].ratio -= copies;
    }
    size = size > 1 ? size : Lanes{} + 1;
    for (size_t row = 0; row < cells.size(); ++row) {
      const Background background = backgrounds_[cells[row].row];
      const Lanes rate = features[row].ratio / size;
      for (size_t lane = 0; lane < kLanes; ++lane) {
        features[row].ratio[lane] = background.weight(rate[lane]);
      }
    }
    return features;
  }

  // All parts of the blend are linear, so they make one weight.
  void mix(const Blend& blend) {
    const std::vector<double> priors = log_priors(model_.header.labels);
    std::vector<const Cell*> next_cells;
    for (size_t label = 0; label < labels_; ++label) {
      next_cells.push_back(cells_[label].data());
      float& bias = model_.biases[label];
      bias = static_cast<float>(blend.of({.svm = bias}, priors[label]));
    }
    SparseWeights& sparse = model_.sparse;
    uint32_t kept = 0;
    for (size_t row = 0; row < model_.keys.size(); ++row) {
      const std::span<const SparseWeights::Entry> entries = sparse[row];
      sparse.starts[row] = kept;
      for (const SparseWeights::Entry entry : entries) {
        const Cell cell = *next_cells[entry.label]++;
        const float weight = blend.weight(cell.value, entry.weight, cell.alone != 0);
        if (std::abs(weight) >= kLeastWeight) sparse.entries[kept++] = {entry.label, weight};
      }
    }
    sparse.starts.back() = kept;
    sparse.entries.resize(kept);
  }

  std::span<const Example> examples_;
  StoredModel& model_;
  size_t labels_;
  size_t most_rows_;
  LabelRates rates_;
  Buffer<Background> backgrounds_;  // By row.
  Buffer<float> scales_;            // By example, for its held-out scores.
  ByLabel<Cell> cells_;             // In order of row.
  HeldOut held_out_;
  ByLabel<size_t> places_;  // In held_out_, where the label contends.
};

}  // namespace

void fit_sparse_svm(Runner& runner, std::unique_ptr<Shuffle> candidates, StoredModel& model) {
  SparseFitter(model).run(runner, std::move(candidates));
}

}  // namespace thresher
