#include "text/inverter.h"

#include <utility>

namespace thresher {

void Inverter::add(std::span<const TermId> terms, const Vocabulary& vocabulary) {
  if (states_.size() < vocabulary.size()) states_.resize(vocabulary.size(), {});
  const uint32_t document_begin = document_ends_.empty() ? 0 : document_ends_.back();
  auto end = static_cast<uint32_t>(entries_.size());
  entries_.extend(terms.size());
  Entry* const entries = entries_.data();
  TermState* const states = states_.data();
  // Whether a term is new to its document cannot be predicted, so nothing here branches on it.
  for (const TermId term : terms) {
    TermState& state = states[number(term)];
    const auto is_new = static_cast<uint32_t>(state.next <= document_begin);
    entries[end] = {term, 0};
    end += is_new;
    const uint32_t next = state.next + ((end - state.next) & (0 - is_new));
    ++entries[next - 1].count;
    state = {next, state.documents + is_new};
  }
  entries_.resize(end);
  length_ += static_cast<uint32_t>(terms.size());
}

void Inverter::add(std::span<const TermId> terms, std::span<const uint32_t> places,
                   const Vocabulary& vocabulary) {
  add(terms, vocabulary);
  tokens_.append(terms);
  token_places_.append(places);
}

void Inverter::end_document() {
  document_ends_.push_back(static_cast<uint32_t>(entries_.size()));
  document_lengths_.push_back(std::exchange(length_, 0));
}

InvertedBatch Inverter::finish(const Vocabulary& vocabulary) {
  rank_terms(vocabulary);
  sort_postings();
  sort_places();
  for (const TermId term : seen_) states_[number(term)] = {};
  std::swap(lengths_, document_lengths_);
  document_lengths_.clear();
  document_ends_.clear();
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
  const Entry* entry = entries_.data();
  for (uint32_t document = 0; document < document_ends_.size(); ++document) {
    for (const Entry* const end = entries_.data() + document_ends_[document]; entry != end;
         ++entry) {
      postings[states[number(entry->term)].next++] = {document, entry->count};
    }
  }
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
  for (size_t index = 0; index < tokens_.size(); ++index) {
    places[states[number(tokens_[index])].next++] = token_places_[index];
  }
}

}  // namespace thresher
