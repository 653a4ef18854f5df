#include "weights/weighted_batch.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/scatter.h"

namespace thresher {
namespace {

// An entry waits in its weight's place, so that the transposition writes to one array.
struct Entry {
  uint32_t rank;
  uint32_t count;
};

class Weigher final : public Reducer {
 public:
  Weigher(const CountedCorpus& corpus, const BatchVisitor& visit) : batch_(corpus), visit_(visit) {}

  void reduce(Slice& slice, Task& task) override {
    for (const Group& group : slice.groups()) {
      batch_.load(group, slice);
      visit_(batch_, task);
      task.offer_output();
    }
  }

 private:
  WeightedBatch batch_;
  const BatchVisitor& visit_;
};

}  // namespace

StageResult visit_batches(Runner& runner, const CountedCorpus& corpus, std::vector<Sink*> outputs,
                          const BatchVisitor& visit) {
  return runner.reduce(*corpus.batches, {.name = "weighing",
                                         .make_reducer = maker<Weigher>(corpus, visit),
                                         .outputs = std::move(outputs),
                                         .expansion = 10});
}

void WeightedBatch::load(const Group& batch, Slice& slice) {
  kept_.decode(slice.payload(batch.parts.front()));
  const auto origin = std::ranges::lower_bound(corpus_.origins, batch.parts.front().origin);
  first_row_ = corpus_.first_rows[static_cast<size_t>(origin - corpus_.origins.begin())];
  read_answers(batch, slice);
  transpose();
  weigh();
}

void WeightedBatch::read_answers(const Group& batch, Slice& slice) {
  idfs_.clear();
  columns_.clear();
  for (const Part& part : batch.parts.subspan(1)) {
    const uint64_t first_column = corpus_.first_columns.at(part.origin);
    for (ByteReader answers(slice.payload(part)); !answers.empty();) {
      const auto answer = answers.fixed<TermAnswer>();
      idfs_.push_back(answer.idf);
      columns_.push_back(answer.column == TermAnswer::kDropped ? kDropped
                                                               : first_column + answer.column);
    }
  }
}

void WeightedBatch::transpose() {
  const InvertedBatch by_term = counts();
  // Slot d + 2 counts document d. Once summed, slot d + 1 is where its next entry goes.
  row_begins_.assign(documents() + 2, 0);
  uint32_t* const slots = row_begins_.data();
  for (const Posting posting : by_term.postings) ++slots[posting.document + 2];
  for (size_t rank = 0; rank < columns_.size(); ++rank) {
    if (is_kept(rank)) continue;
    for (const Posting posting : by_term.postings_of(rank)) --slots[posting.document + 2];
  }
  std::partial_sum(row_begins_.begin(), row_begins_.end(), slots);
  weights_.resize(row_begins_.back());
  auto* const entries = reinterpret_cast<char*>(weights_.data());

  // Most terms have a posting or two, so a loop over each one's postings would keep mispredicting.
  ranks_.assign(by_term.postings.size() + 1, 0);
  uint32_t* const starts = ranks_.data();
  for (const uint32_t begin : by_term.begins) starts[begin] = 1;
  const Posting* const postings = by_term.postings.data();
  for (uint32_t first = 0, end = 0; first < columns_.size(); first = end + 1) {
    for (end = first; end < columns_.size() && is_kept(end);) ++end;
    const uint32_t begin = by_term.begins[first];
    uint32_t rank = first - 1;
    scatter(
        by_term.begins[end] - begin,
        [=](size_t index) { return slots[postings[begin + index].document + 1]++; },
        [&](size_t index, uint32_t place) {
          rank += starts[begin + index];
          store(entries + (sizeof(Entry) * place), Entry{rank, postings[begin + index].count});
        });
  }
  row_begins_.resize(documents() + 1);
}

void WeightedBatch::weigh() {
  const Weighting weighting = corpus_.weighting;
  const double mean_length = corpus_.size.mean_length();
  const std::span<const uint32_t> lengths = counts().lengths;
  ranks_.resize(weights_.size());
  double* const weights = weights_.data();
  uint32_t* const ranks = ranks_.data();
  const double* const idfs = idfs_.data();
  for (size_t document = 0; document < documents(); ++document) {
    const uint32_t begin = row_begins_[document];
    const uint32_t end = row_begins_[document + 1];
    const double length = lengths[document];
    double sum = 0;
    for (uint32_t index = begin; index < end; ++index) {
      const auto entry = std::bit_cast<Entry>(weights[index]);
      const double weight =
          term_frequency(weighting, entry.count, length, mean_length) * idfs[entry.rank];
      ranks[index] = entry.rank;
      weights[index] = weight;
      sum += weighting.norm == Norm::kL2 ? weight * weight : weight;
    }
    if (weighting.norm == Norm::kNone || sum == 0) continue;
    const double norm = weighting.norm == Norm::kL2 ? std::sqrt(sum) : sum;
    for (uint32_t index = begin; index < end; ++index) weights[index] /= norm;
  }
}

}  // namespace thresher
