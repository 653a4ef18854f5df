#include "weights/feature_cutoff.h"

#include <algorithm>
#include <map>

namespace thresher {
namespace {

struct Bin {
  uint64_t occurrences;
  uint64_t slice;
  uint64_t terms;
};

class Histogram final : public Reducer {
 public:
  Histogram(const TermLimits& limits, uint64_t documents)
      : limits_(limits), documents_(documents) {}

  void reduce(Slice& slice, Task& task) override {
    std::map<uint64_t, uint64_t> terms;
    for (const Group& term : slice.groups()) {
      if (limits_.admits(term.count, documents_)) ++terms[occurrences_of(term, slice)];
    }
    for (const auto& [occurrences, count] : terms) {
      put_fixed(task.shared(), Bin{occurrences, task.number(), count});
    }
  }

 private:
  const TermLimits& limits_;
  uint64_t documents_;
};

}  // namespace

uint64_t occurrences_of(const Group& term, Slice& slice) {
  uint64_t total = 0;
  for (const Part& part : term.parts) total += ByteReader(slice.payload(part)).varint();
  return total;
}

FeatureCutoff find_feature_cutoff(Runner& runner, Shuffle& terms, const TermLimits& limits,
                                  uint64_t documents) {
  const StageResult result = runner.reduce(
      terms, {.name = "ranking", .make_reducer = maker<Histogram>(limits, documents)});
  Buffer<Bin> bins;
  for (ByteReader reader(view(result.shared)); !reader.empty();)
    bins.push_back(reader.fixed<Bin>());
  std::ranges::sort(bins, [](const Bin& a, const Bin& b) {
    return a.occurrences != b.occurrences ? a.occurrences > b.occurrences : a.slice < b.slice;
  });

  FeatureCutoff cutoff;
  uint64_t wanted = limits.max_features.value_or(UINT64_MAX);
  for (const Bin& bin : bins) {
    if (wanted == 0) break;
    if (bin.occurrences != cutoff.occurrences) cutoff = {.occurrences = bin.occurrences};
    cutoff.ties[bin.slice] = std::min(wanted, bin.terms);
    wanted -= cutoff.ties[bin.slice];
  }
  return cutoff;
}

}  // namespace thresher
