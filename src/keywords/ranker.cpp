#include "keywords/ranker.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace thresher {
namespace {

// A candidate below this share of the best one's score is no keyword, however few there are.
constexpr float kLeastWeight = 0.02;
// A phrase and a part of it are both keywords only if each has so many occurrences of its own.
constexpr uint32_t kOwnOccurrences = 2;

// From 1 for the first word to a half far on.
float earliness(uint32_t place) { return 0.5F + (20 / (40 + static_cast<float>(place))); }

float score_of(uint64_t entry) { return std::bit_cast<float>(static_cast<uint32_t>(entry >> 32)); }

}  // namespace

float Ranker::rarity(double idf) { return std::pow(static_cast<float>(idf) + 0.5F, 0.4F); }

// A score is the mean evidence of the occurrences × the root of their number × the mean rarity of
// the words × earliness.
void Ranker::score(std::span<const Word> words, std::span<const float> rarities) {
  const std::span<const Candidate> all = candidates_.all();
  queue_.resize(all.size());
  float best = 0;
  for (uint32_t index = 0; index < all.size(); ++index) {
    const Candidate& candidate = all[index];
    float sum = 0;
    float terms = 0;
    bool allowed = true;
    for (const Word& word : words.subspan(candidate.first, candidate.length)) {
      if (word.kind == WordKind::kParticle) continue;
      sum += rarities[word.term];
      ++terms;
      allowed &= rarities[word.term] != 0;
    }
    const float score = candidate.evidence * (allowed ? sum : 0) * earliness(candidate.first) /
                        (std::sqrt(static_cast<float>(candidate.count)) * std::max(terms, 1.0F));
    best = std::max(best, score);
    queue_[index] = (uint64_t{std::bit_cast<uint32_t>(score)} << 32) | ~index;
  }
  uint64_t* kept = queue_.data();
  for (const uint64_t entry : queue_) {
    *kept = entry;
    kept += static_cast<int>(score_of(entry) > best * kLeastWeight);
  }
  queue_.truncate(kept);
}

// Calls `visit` with the index of each shorter candidate within `phrase`.
template <class Visit>
void Ranker::for_parts(const Candidate& phrase, Visit visit) const {
  for (uint32_t length = 1; length < phrase.length; ++length) {
    for (uint32_t offset = 0; offset + length <= phrase.length; ++offset) {
      visit(candidates_.at(phrase.first + offset, length));
    }
  }
}

bool Ranker::repeats_a_keyword(uint32_t index) const {
  const std::span<const Candidate> all = candidates_.all();
  const Candidate& candidate = all[index];
  const uint32_t covered = standings_[index].covered;
  if (covered != 0 && candidate.count < covered + kOwnOccurrences) return true;
  bool repeats = false;
  for_parts(candidate, [&](uint32_t part) {
    const Standing standing = standings_[part];
    // It only adds words to a keyword, or is mostly another cut of the same passage.
    repeats |= standing.chosen &&
               (candidate.count < kOwnOccurrences || candidate.count == all[part].count);
    repeats |= standing.covered >= all[part].count && 2 * all[part].length > candidate.length;
  });
  return repeats;
}

void Ranker::choose(uint32_t index) {
  const Candidate& candidate = candidates_.all()[index];
  standings_[index].chosen = true;
  for_parts(candidate, [&](uint32_t part) { standings_[part].covered += candidate.count; });
}

std::span<const Keyword> Ranker::rank(std::string_view text, std::span<const Word> words,
                                      std::span<const float> rarities) {
  candidates_.find(words, rarities.size());
  score(words, rarities);
  standings_.assign(candidates_.all().size(), {});
  keywords_.clear();
  spellings_.clear();
  spelling_ends_.clear();

  std::ranges::make_heap(queue_);
  const double best = queue_.empty() ? 0 : score_of(queue_[0]);
  for (uint64_t* end = queue_.end(); end != queue_.begin() && keywords_.size() < count_; --end) {
    std::pop_heap(queue_.begin(), end);
    const uint32_t index = ~static_cast<uint32_t>(end[-1]);
    if (repeats_a_keyword(index)) continue;
    choose(index);

    const Candidate& candidate = candidates_.all()[index];
    candidates_.for_occurrences(candidate, [&](uint32_t place) {
      const uint32_t begin = words[place].begin;
      vote_.add(text.substr(begin, words[place + candidate.length - 1].end() - begin));
    });
    vote_.close(spellings_);
    spelling_ends_.push_back(spellings_.size());
    constexpr double kSteps = 10'000;
    keywords_.push_back({.weight = std::floor((score_of(end[-1]) / best * kSteps) + 0.5) / kSteps});
  }

  size_t begin = 0;
  for (size_t index = 0; index < keywords_.size(); ++index) {
    keywords_[index].text = view(spellings_).substr(begin, spelling_ends_[index] - begin);
    begin = spelling_ends_[index];
  }
  return keywords_;
}

}  // namespace thresher
