#include "classify/evaluation.h"

#include <algorithm>

#include "base/archive.h"

namespace thresher {
namespace {

double share(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

// Puts `item` into a list of `most` items at most, in falling order of `rank`.
template <class Item>
void insert_ranked(std::vector<Item>& items, Item item, double Item::* rank, size_t most) {
  const auto place = std::ranges::upper_bound(items, item.*rank, std::greater(), rank);
  items.insert(place, std::move(item));
  if (items.size() > most) items.pop_back();
}

void add_outcomes(ByteReader& in, Outcomes& outcomes) {
  outcomes.messages += in.varint();
  outcomes.right += in.varint();
  outcomes.probability += in.varint();
}

}  // namespace

double LabelScore::precision() const { return share(right, predicted); }
double LabelScore::recall() const { return share(right, messages); }
double LabelScore::f1() const { return share(2 * right, predicted + messages); }

std::vector<LabelScore> Evaluation::scores() const {
  std::map<std::string, LabelScore> by_name;
  for (const std::string& name : known_labels) by_name[name].known = true;
  for (const auto& [cell, count] : confusion) {
    by_name[cell.first].messages += count;
    by_name[cell.second].predicted += count;
    if (cell.first == cell.second) by_name[cell.first].right += count;
  }
  std::vector<LabelScore> scores;
  for (const auto& [name, score] : by_name) scores.emplace_back(score).name = name;
  return scores;
}

uint64_t Evaluation::messages() const {
  uint64_t total = 0;
  for (const auto& [cell, count] : confusion) total += count;
  return total;
}

double Evaluation::accuracy() const {
  uint64_t right = 0;
  for (const auto& [cell, count] : confusion) right += cell.first == cell.second ? count : 0;
  return share(right, messages());
}

double Evaluation::macro_f1() const {
  double sum = 0;
  double labels = 0;
  for (const LabelScore& score : scores()) {
    sum += score.f1();
    labels += score.messages + score.predicted != 0 ? 1 : 0;
  }
  return sum / std::max(labels, 1.0);
}

double Evaluation::messages_per_second() const {
  return seconds > 0 ? static_cast<double>(messages()) / seconds : 0;
}

void Evaluation::add_mistake(Mistake mistake) {
  insert_ranked(mistakes, std::move(mistake), &Mistake::log_odds, kMistakes);
}

void Evaluation::add_feature(const std::string& label, StrongFeature feature) {
  std::vector<StrongFeature>& strongest = features[label];
  const auto same = std::ranges::find(strongest, feature.key, &StrongFeature::key);
  if (same != strongest.end()) {
    if (same->weight >= feature.weight) return;  // Each fold's model has its own weight for it.
    strongest.erase(same);
  }
  insert_ranked(strongest, std::move(feature), &StrongFeature::weight, kStrongFeatures);
}

void Evaluation::write(Bytes& out) const {
  ArchiveWriter put(out);
  const auto put_outcomes = [&put](const Outcomes& outcomes) {
    put(outcomes.messages, outcomes.right, outcomes.probability);
  };
  put(confusion.size());
  for (const auto& [cell, count] : confusion) put(cell.first, cell.second, count);
  put(curves.size());
  for (const auto& [label, curve] : curves) {
    put(label, curve.size());
    for (const auto& [bin, outcomes] : curve) {
      put(bin);
      put_outcomes(outcomes);
    }
  }
  std::ranges::for_each(calibration, put_outcomes);
  put(mistakes, features.size());
  for (const auto& [label, strongest] : features) put(label, strongest);
}

void Evaluation::merge(ByteReader& in) {
  ArchiveReader get(in);
  for (uint64_t left = in.varint(); left > 0; --left) {
    std::pair<std::string, std::string> cell;
    get(cell.first, cell.second);
    confusion[cell] += in.varint();
  }
  for (uint64_t left = in.varint(); left > 0; --left) {
    std::map<uint32_t, Outcomes>& curve = curves[std::string(in.string())];
    for (uint64_t bins = in.varint(); bins > 0; --bins) {
      add_outcomes(in, curve[static_cast<uint32_t>(in.varint())]);
    }
  }
  for (Outcomes& outcomes : calibration) add_outcomes(in, outcomes);
  std::vector<Mistake> more;
  get(more);
  for (Mistake& mistake : more) add_mistake(std::move(mistake));
  for (uint64_t left = in.varint(); left > 0; --left) {
    std::string label;
    std::vector<StrongFeature> strongest;
    get(label, strongest);
    for (StrongFeature& feature : strongest) add_feature(label, std::move(feature));
  }
}

}  // namespace thresher
