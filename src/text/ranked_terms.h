#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "base/string_sorter.h"
#include "text/vocabulary.h"

namespace thresher {

// The terms of a batch in byte order. Reuse one to reuse its memory.
class RankedTerms {
 public:
  // Takes the ids below `end` for which `is_seen(id)` holds, which are `most` or fewer.
  template <class IsSeen>
  void rank(const Vocabulary& vocabulary, size_t end, size_t most, IsSeen is_seen) {
    seen_.resize(std::min(end, most) + 1);
    TermId* seen_end = seen_.data();
    for (uint32_t id = 0; id < end; ++id) {
      *seen_end = TermId{id};
      seen_end += static_cast<int>(is_seen(TermId{id}));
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

  // Valid until the vocabulary next changes.
  std::span<const std::string_view> terms() const { return terms_; }
  std::span<const TermId> ids() const { return ids_; }

 private:
  StringSorter sorter_;
  Buffer<TermId> seen_;
  Buffer<std::string_view> terms_;
  Buffer<TermId> ids_;
};

}  // namespace thresher
