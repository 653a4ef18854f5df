#include "keywords/candidates.h"

#include <algorithm>
#include <bit>

#include "keywords/evidence.h"

namespace thresher {
namespace {

size_t identity(const Word& word) {
  return (2 * size_t{word.term}) + static_cast<size_t>(word.kind == WordKind::kParticle);
}

}  // namespace

void Candidates::find(std::span<const Word> words, size_t terms) {
  words_ = words;
  find_single_words(terms);
  if (max_words_ == 1) return;
  find_phrases();
  discount_fragments();
}

void Candidates::find_single_words(size_t terms) {
  if (last_places_.size() < 2 * terms) last_places_.resize(2 * terms, kNone);
  singles_.resize(words_.size());
  next_same_.resize(words_.size());
  all_.resize(std::min(words_.size(), 2 * terms));
  uint32_t found = 0;
  for (uint32_t place = 0; place < words_.size(); ++place) {
    const uint32_t last = std::exchange(last_places_[identity(words_[place])], place);
    if (last == kNone) {
      singles_[place] = found;
      all_[found++] = {.first = place, .count = 0, .evidence = 0, .length = 1};
    } else {
      singles_[place] = singles_[last];
      next_same_[last] = place;
    }
    next_same_[place] = kNone;
    Candidate& candidate = all_[singles_[place]];
    ++candidate.count;
    candidate.evidence += evidence::before(words_, place) * evidence::roles(words_[place]).alone *
                          evidence::after(words_, place);
  }
  all_.resize(found);
  for (const Candidate& word : all_) last_places_[identity(words_[word.first])] = kNone;
}

uint32_t& Candidates::slot_for(uint32_t shorter, uint32_t word) {
  const uint64_t key = (uint64_t{shorter} << 32) | word;
  size_t index = (key * 0x9E3779B97F4A7C15) >> shift_;
  while (slots_[index].candidate != kNone && slots_[index].key != key) {
    index = (index + 1) & (slots_.size() - 1);
  }
  slots_[index].key = key;
  return slots_[index].candidate;
}

void Candidates::find_phrases() {
  const size_t opening = std::min<size_t>(words_.size(), kOpening);
  phrases_.resize(opening * max_words_);
  // Only a phrase of words that all recur can recur, and only those go into the table.
  const auto recurs = [this](size_t place) { return all_[singles_[place]].count > 1; };
  size_t pairs = 0;
  for (size_t place = 1; place < opening; ++place) {
    pairs += static_cast<size_t>(words_[place].continues_phrase()) &
             static_cast<size_t>(recurs(place - 1)) & static_cast<size_t>(recurs(place));
  }
  slots_.assign(std::bit_ceil((pairs * max_words_) + 2), {0, kNone});
  shift_ = 64 - std::countr_zero(slots_.size());

  for (uint32_t first = 0; first + 1 < words_.size(); ++first) {
    if (!words_[first + 1].continues_phrase()) continue;
    const size_t end = std::min<size_t>(first + max_words_, words_.size());
    uint32_t phrase = singles_[first];
    bool may_recur = recurs(first);
    float so_far = evidence::before(words_, first) * evidence::roles(words_[first]).first;
    for (uint32_t last = first + 1; last < end && words_[last].continues_phrase(); ++last) {
      const uint32_t length = last - first + 1;
      may_recur = may_recur && recurs(last);
      uint32_t unique = kNone;
      uint32_t& known = may_recur ? slot_for(phrase, singles_[last]) : unique;
      if (known == kNone) {
        if (last >= opening) break;
        known = static_cast<uint32_t>(all_.size());
        all_.push_back({.first = first, .count = 0, .evidence = 0, .length = length});
      }
      phrase = known;
      if (last < opening) phrases_[(first * max_words_) + length - 1] = phrase;
      so_far *= evidence::kGrowth[length];
      ++all_[phrase].count;
      all_[phrase].evidence +=
          so_far * evidence::roles(words_[last]).last * evidence::after(words_, last);
      so_far *= evidence::roles(words_[last]).inner;
    }
  }
}

// What recurs, yet always inside the same plausible phrase, is likely a fragment of that.
void Candidates::discount_fragments() {
  for (const Candidate& phrase : all_) {
    if (phrase.length == 1 || phrase.count == 1) continue;
    for (const uint32_t first : {phrase.first, phrase.first + 1}) {
      Candidate& part = all_[at(first, phrase.length - 1)];
      if (part.count == phrase.count && phrase.evidence > evidence::kPlausible * part.evidence)
        part.evidence *= evidence::kFragment;
    }
  }
}

bool Candidates::occurs_at(const Candidate& candidate, uint32_t place) const {
  for (uint32_t offset = 1; offset < candidate.length; ++offset) {
    if (place + offset >= words_.size() || !words_[place + offset].continues_phrase() ||
        singles_[place + offset] != singles_[candidate.first + offset]) {
      return false;
    }
  }
  return true;
}

}  // namespace thresher
