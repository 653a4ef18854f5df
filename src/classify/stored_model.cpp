#include "classify/stored_model.h"

#include <algorithm>
#include <cmath>

#include "base/archive.h"
#include "base/units.h"
#include "classify/bayes_weights.h"
#include "text/analysis_version.h"

namespace thresher {
namespace {

void require(bool sound, std::string_view fault) {
  if (!sound) throw DamagedData(std::string(fault));
}

bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

void verify(const ModelHeader& header) {
  const Labels& labels = header.labels;
  require(
      labels.size() >= 2 && labels.size() <= kMostLabels &&
          std::ranges::adjacent_find(labels, std::greater_equal(), &Label::name) == labels.end() &&
          std::ranges::count(labels, 0, &Label::messages) == 0 && total_messages(labels) != 0,
      "its labels are unsound");
  try {
    header.options.validate();
  } catch (const Error& error) {
    throw DamagedData(error.what());
  }
  require(header.calibration.has_value() == header.options.calibrates(), "no calibration");
  if (!header.calibration) return;
  require(std::isfinite(static_cast<float>(header.calibration->blend.of({1, 1, 1}, 1))) &&
              all_finite(header.calibration->false_alarms),
          "its calibration is unsound");
}

// Version 2 is for sparse weights. Any other model is still written as version 1.
constexpr uint64_t kSparseVersion = 2;

SparseWeights read_sparse(ByteReader& in, size_t features, size_t labels) {
  using Entry = SparseWeights::Entry;
  SparseWeights sparse;
  append_values(in.bytes((features + 1) * sizeof(uint32_t)), sparse.starts);
  require(labels > 2 && sparse.starts[0] == 0 && std::ranges::is_sorted(sparse.starts),
          "its weights are out of order");
  append_values(in.bytes(sparse.starts.back() * sizeof(Entry)), sparse.entries);
  require(std::ranges::all_of(sparse.entries,
                              [labels](Entry entry) {
                                return entry.label < labels && std::isfinite(entry.weight);
                              }),
          "a weight is unsound");
  return sparse;
}

StoredModel read_contents(const Frame& frame) {
  ByteReader in(frame.contents);
  StoredModel model;
  ArchiveReader{in}(model.header);
  verify(model.header);
  const size_t labels = model.header.labels.size();
  const uint64_t features = in.varint();
  require(features <= in.size(), "too many features");
  if (model.header.options.is_bayes()) {
    while (model.counts.size() < features) model.counts.read(in, labels);
  } else {
    append_values(in.bytes(features * sizeof(FeatureKey)), model.keys);
    append_values(in.bytes(columns_for(labels) * sizeof(float)), model.biases);
    if (frame.version == kSparseVersion) {
      model.sparse = read_sparse(in, features, labels);
    } else {
      append_values(in.bytes(features * columns_for(labels) * sizeof(float)), model.weights);
    }
    require(std::ranges::adjacent_find(model.keys, std::greater_equal()) == model.keys.end() &&
                (model.keys.empty() || model.keys[0] != 0),
            "its features are out of order");
    require(all_finite(model.biases) && all_finite(model.weights), "a weight is not a number");
  }
  require(in.empty(), "bytes are left over");
  return model;
}

// Held-out negatives are exchangeable with new ones, so a new one outscores the k-th highest of n
// with a chance of k / (n + 1).
double threshold_for_rate(const Calibration& calibration, double rate) {
  const auto rank = static_cast<uint64_t>(rate * static_cast<double>(calibration.negatives + 1));
  if (rank == 0 || calibration.false_alarms.empty()) {
    throw Error(
        "--max-false-positive-rate: {} held out cannot vouch for a rate below 1 in {}; ask for a "
        "higher rate, or train on more messages and if need be raise --sample-size",
        format_count(calibration.negatives, "negative message"),
        format_count(calibration.negatives + 1));
  }
  return calibration.false_alarms[std::min(rank, calibration.false_alarms.size()) - 1];
}

}  // namespace

std::optional<size_t> ModelHeader::positive() const {
  for (const std::string_view usual : {"spam", "1", "Spam", "SPAM", "1.0"}) {
    const size_t label = find_label(labels, options.positive.empty() ? usual : options.positive);
    if (label < labels.size()) return label;
  }
  return std::nullopt;
}

std::string_view ModelHeader::positive_name() const {
  const std::optional<size_t> label = positive();
  return label ? std::string_view(labels[*label].name) : "";
}

std::optional<double> ModelHeader::threshold(const DecisionOptions& decision) const {
  const std::optional<double> rate = decision.max_false_positive_rate
                                         ? decision.max_false_positive_rate
                                         : options.max_false_positive_rate;
  if (!decision.threshold && !rate) return std::nullopt;
  if (decision.threshold && decision.max_false_positive_rate) {
    throw Error("give --threshold or --max-false-positive-rate, not both");
  }
  if (!positive()) {
    throw Error("a threshold needs a positive label, and none is spam or 1; train with --positive");
  }
  const double share = decision.threshold.value_or(rate.value_or(0));
  if (std::isnan(share) || share < 0 || share > 1) throw Error("{} is not between 0 and 1", share);
  if (decision.threshold) return std::log(share) - std::log1p(-share);
  if (!calibration) {
    throw Error("--max-false-positive-rate needs a calibrated model; train with --calibrate yes");
  }
  return threshold_for_rate(*calibration, share);
}

void StoredModel::write(Sink& out) const {
  FileKind kind = kClassifierFile;
  kind.version = is_sparse() ? kSparseVersion : 1;
  FrameWriter frame(out, kind);
  Bytes bytes;
  ArchiveWriter{bytes}(header);
  put_varint(bytes, features());
  for (size_t row = 0; row < counts.size(); ++row) {
    put_feature(bytes, counts.keys()[row], counts[row]);
    if (bytes.size() < 256 * kKiB) continue;
    frame.write(view(bytes));
    bytes.clear();
  }
  frame.write(view(bytes));
  if (!header.options.is_bayes()) {
    frame.write(bytes_of<FeatureKey>(keys));
    frame.write(bytes_of<float>(biases));
    frame.write(bytes_of<float>(weights));
    frame.write(bytes_of<uint32_t>(sparse.starts));
    frame.write(bytes_of<SparseWeights::Entry>(sparse.entries));
  }
  frame.finish();
}

StoredModel StoredModel::read(std::string_view file, std::string_view name) {
  const Frame frame = open_frame(file, kClassifierFile, name, Verify::kChecksum);
  StoredModel model;
  try {
    model = read_contents(frame);
  } catch (const DamagedData& fault) {
    throw DamagedData("{}: the classifier is damaged ({}); restore it or train again", name,
                      fault.what());
  }
  require_known_analysis(model.header.options.analysis, name);
  return model;
}

}  // namespace thresher
