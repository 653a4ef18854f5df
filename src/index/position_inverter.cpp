#include "index/position_inverter.h"

#include <array>
#include <bit>

#include "base/error.h"

namespace thresher {
namespace {

constexpr uint32_t kCell = 8;
constexpr TermId kPadding{UINT32_MAX};

// The padding's tally is the first.
uint32_t tally_of(TermId term) { return number(term) + 1; }

// Calls `visit(index, value)` for whole cells of values. It loads a cell before it visits any, so
// that the loads wait only once for the addresses of earlier stores; see base/scatter.h.
template <class T, class Visit>
[[gnu::always_inline]] inline void for_cells(const T* values, size_t count, Visit visit) {
  for (size_t first = 0; first < count; first += kCell) {
    std::array<T, kCell> cell;  // NOLINT(*-member-init): written before it is read.
#pragma GCC unroll 8
    for (size_t index = 0; index < kCell; ++index) cell[index] = values[first + index];
    asm volatile("" ::: "memory");  // The compiler must not move the loads down either.
#pragma GCC unroll 8
    for (size_t index = 0; index < kCell; ++index) visit(first + index, cell[index]);
  }
}

}  // namespace

void PositionInverter::end_document() {
  const size_t start = cells_.size() * kCell;
  const size_t end = tokens_.size();
  const size_t cells = (end + kCell - 1) / kCell;
  if (cells > UINT32_MAX / kCell) throw Error("a batch has over four billion words");
  std::fill_n(tokens_.extend(kCell), kCell, kPadding);
  tokens_.resize(cells * kCell);
  cells_.resize(cells, static_cast<uint32_t>(starts_.size()));
  starts_.push_back(static_cast<uint32_t>(start));
  document_lengths_.push_back(static_cast<uint32_t>(end - start));
}

PositionedBatch PositionInverter::finish(const Vocabulary& vocabulary) {
  count_tokens(vocabulary.size());
  rank_terms(vocabulary);
  sort_tokens();
  find_postings();
  std::swap(lengths_, document_lengths_);
  document_lengths_.clear();
  tokens_.clear();
  cells_.clear();
  starts_.clear();
  return {{ranked_.terms(), ranked_.ids(), begins_, postings_, lengths_}, gap_begins_, gaps_};
}

void PositionInverter::count_tokens(size_t terms) {
  tallies_.assign(terms + 1, 0);
  for_cells(tokens_.data(), tokens_.size(),
            [tallies = tallies_.data()](size_t, TermId term) { ++tallies[tally_of(term)]; });
}

// Also turns the tallies into places. The padding goes last.
void PositionInverter::rank_terms(const Vocabulary& vocabulary) {
  ranked_.rank(vocabulary, vocabulary.size(), tokens_.size(),
               [this](TermId term) { return tallies_[tally_of(term)] != 0; });
  gap_begins_.clear();
  uint32_t place = 0;
  for (const TermId term : ranked_.ids()) {
    gap_begins_.push_back(place);
    place += std::exchange(tallies_[tally_of(term)], place);
  }
  gap_begins_.push_back(tallies_[tally_of(kPadding)] = place);
}

void PositionInverter::sort_tokens() {
  constexpr size_t kRun = 256;
  gaps_.resize(tokens_.size());
  uint32_t* const sorted = gaps_.data();
  uint32_t* const tallies = tallies_.data();
  std::array<uint32_t, kRun> places;  // NOLINT(*-member-init): written before it is read.
  for (size_t first = 0; first < tokens_.size(); first += kRun) {
    const size_t size = std::min(kRun, tokens_.size() - first);
    for_cells(tokens_.data() + first, size,
              [&](size_t index, TermId term) { places[index] = tallies[tally_of(term)]++; });
    for_cells(places.data(), size, [&](size_t index, uint32_t place) {
      sorted[place] = static_cast<uint32_t>(first + index);
    });
  }
  gaps_.resize(gap_begins_.back());
}

// A posting starts wherever the term or the document changes. That cannot be predicted, so it is
// gathered in a mask.
void PositionInverter::find_postings() {
  constexpr uint32_t kRun = 64;
  const uint32_t* const cells = cells_.data();
  const uint32_t* const starts = starts_.data();
  const auto size = static_cast<uint32_t>(gaps_.size());
  const uint32_t* next_term = gap_begins_.data();
  std::array<uint32_t, 1 + kRun> tokens{};  // These two start with the last of the run before.
  std::array<uint32_t, 1 + kRun> documents{};
  begins_.clear();
  postings_.clear();
  for (uint32_t first = 0, count = 0; first < size; first += count) {
    count = std::min(kRun, size - first);
    uint32_t* const gaps = gaps_.data() + first;
    tokens[0] = tokens[kRun];
    documents[0] = documents[kRun];
    std::copy_n(gaps, count, &tokens[1]);
    for (uint32_t index = 0; index < count; ++index) {
      gaps[index] = tokens[index + 1] - tokens[index] - 1;
    }
    uint64_t is_new = 0;
#pragma GCC unroll 8
    for (uint32_t index = 1; index <= count; ++index) {
      documents[index] = cells[tokens[index] / kCell];
    }
#pragma GCC unroll 8
    for (uint32_t index = count; index > 0; --index) {
      is_new = (2 * is_new) + static_cast<uint64_t>(documents[index] != documents[index - 1]);
    }
    for (; *next_term < first + count; ++next_term) {
      const uint64_t bit = uint64_t{1} << (*next_term - first);
      is_new |= bit;
      begins_.push_back(static_cast<uint32_t>(postings_.size()) +
                        std::popcount(is_new & (bit - 1)));
    }
    Posting* posting = postings_.extend(count);
    for (; is_new != 0; is_new &= is_new - 1) {
      const auto index = static_cast<uint32_t>(std::countr_zero(is_new));
      const uint32_t document = documents[index + 1];
      gaps[index] = tokens[index + 1] - starts[document];
      *posting++ = {document, first + index};
    }
    postings_.truncate(posting);
  }
  begins_.push_back(static_cast<uint32_t>(postings_.size()));
  // So far each count says where its posting starts.
  if (postings_.empty()) return;
  for (Posting* posting = postings_.data(); posting != &postings_.back(); ++posting) {
    posting->count = posting[1].count - posting->count;
  }
  postings_.back().count = size - postings_.back().count;
}

}  // namespace thresher
