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
  ranked_.rank(vocabulary, states_.size(), entries_.size(),
               [this](TermId term) { return states_[number(term)].documents != 0; });
  sort_postings();
  for (const TermId term : ranked_.ids()) states_[number(term)] = {};
  std::swap(lengths_, document_lengths_);
  document_lengths_.clear();
  document_begin_ = 0;
  entries_.clear();
  return {ranked_.terms(), ranked_.ids(), begins_, postings_, lengths_};
}

void Inverter::sort_postings() {
  const std::span<const TermId> ids = ranked_.ids();
  begins_.resize(ids.size() + 1);
  begins_[0] = 0;
  for (size_t rank = 0; rank < ids.size(); ++rank) {
    TermState& state = states_[number(ids[rank])];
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

}  // namespace thresher
