#include "text/inverter.h"

#include <bit>
#include <utility>

#include "base/scatter.h"

namespace thresher {

void Inverter::add(std::span<const TermId> terms, const Vocabulary& vocabulary) {
  if (states_.size() < vocabulary.size()) states_.resize(vocabulary.size(), {});
  TermState* const states = states_.data();
  Entry* entry = entries_.extend(terms.size());
  // Whether a term is new to its document cannot be predicted, so that is gathered in a mask.
  for (size_t first = 0; first < terms.size(); first += 64) {
    const TermId* const run = terms.data() + first;
    uint64_t is_new = 0;
    for (size_t index = std::min<size_t>(64, terms.size() - first); index-- > 0;) {
      is_new = (2 * is_new) + static_cast<uint64_t>(states[number(run[index])].next++ == 0);
    }
    for (; is_new != 0; is_new &= is_new - 1) entry++->term = run[std::countr_zero(is_new)];
  }
  entries_.truncate(entry);
  length_ += static_cast<uint32_t>(terms.size());
}

void Inverter::add(std::span<const TermId> terms, std::span<const uint32_t> places,
                   const Vocabulary& vocabulary) {
  add(terms, vocabulary);
  tokens_.append(terms);
  token_places_.append(places);
}

void Inverter::end_document() {
  const auto document = static_cast<uint32_t>(document_lengths_.size());
  TermState* const states = states_.data();
  for (Entry& entry : std::span(entries_).subspan(document_begin_)) {
    TermState& state = states[number(entry.term)];
    entry.posting = {document, state.next};
    state = {0, state.documents + 1};
  }
  document_begin_ = entries_.size();
  document_lengths_.push_back(std::exchange(length_, 0));
}

InvertedBatch Inverter::finish(const Vocabulary& vocabulary) {
  rank_terms(vocabulary);
  sort_postings();
  sort_places();
  for (const TermId term : seen_) states_[number(term)] = {};
  std::swap(lengths_, document_lengths_);
  document_lengths_.clear();
  document_begin_ = 0;
  entries_.clear();
  tokens_.clear();
  token_places_.clear();
  return {terms_, ids_, begins_, postings_, places_, lengths_};
}

void Inverter::rank_terms(const Vocabulary& vocabulary) {
  seen_.resize(std::min(states_.size(), entries_.size()) + 1);
  TermId* seen_end = seen_.data();
  for (uint32_t id = 0; id < states_.size(); ++id) {
    *seen_end = TermId{id};
    seen_end += static_cast<int>(states_[id].documents != 0);
  }
  seen_.truncate(seen_end);
  terms_.resize(seen_.size());
  for (size_t index = 0; index < seen_.size(); ++index) terms_[index] = vocabulary[seen_[index]];

  const std::span<const uint32_t> order = sorter_.sort(terms_);
  ids_.resize(order.size());
  for (size_t rank = 0; rank < order.size(); ++rank) {
    ids_[rank] = seen_[order[rank]];
    terms_[rank] = vocabulary[ids_[rank]];
  }
}

void Inverter::sort_postings() {
  begins_.resize(ids_.size() + 1);
  begins_[0] = 0;
  for (size_t rank = 0; rank < ids_.size(); ++rank) {
    TermState& state = states_[number(ids_[rank])];
    state.next = begins_[rank];
    begins_[rank + 1] = state.next + state.documents;
  }
  postings_.resize(entries_.size());
  Posting* const postings = postings_.data();
  TermState* const states = states_.data();
  const Entry* const entries = entries_.data();
  scatter(
      entries_.size(), [=](size_t index) { return states[number(entries[index].term)].next++; },
      [=](size_t index, uint32_t place) { postings[place] = entries[index].posting; });
}

void Inverter::sort_places() {
  places_.resize(tokens_.size());
  if (tokens_.empty()) return;
  uint32_t begin = 0;
  for (size_t rank = 0; rank < ids_.size(); ++rank) {
    states_[number(ids_[rank])].next = begin;
    for (uint32_t index = begins_[rank]; index < begins_[rank + 1]; ++index) {
      begin += postings_[index].count;
    }
  }
  uint32_t* const places = places_.data();
  TermState* const states = states_.data();
  const TermId* const tokens = tokens_.data();
  const uint32_t* const token_places = token_places_.data();
  scatter(
      tokens_.size(), [=](size_t index) { return states[number(tokens[index])].next++; },
      [=](size_t index, uint32_t place) { places[place] = token_places[index]; });
}

}  // namespace thresher
