#include "text/ngrams.h"

#include <algorithm>

namespace thresher {

std::span<const TermId> NgramJoiner::join(std::span<const TermId> terms, Vocabulary& vocabulary) {
  const size_t carried = recent_.size();
  recent_.append(terms);
  text_.clear();
  begins_.assign(1, 0);
  for (const TermId term : recent_) {
    text_.append(vocabulary[term]);
    text_.push_back(' ');
    begins_.push_back(static_cast<uint32_t>(text_.size()));
  }
  text_.extend(16);

  ranges_.clear();
  for (size_t end = carried + 1; end <= recent_.size(); ++end) {
    for (size_t size = std::max(range_.least, 2U); size <= range_.most && size <= end; ++size) {
      ranges_.push_back({begins_[end - size], begins_[end] - 1});
    }
  }
  ngrams_.resize(ranges_.size());
  vocabulary.intern(text_.data(), ranges_, ngrams_.data());
  if (range_.least == 1) ngrams_.append(terms);

  if (const size_t keep = range_.most - 1; recent_.size() > keep) {
    recent_.truncate(std::copy(recent_.end() - keep, recent_.end(), recent_.begin()));
  }
  return ngrams_;
}

}  // namespace thresher
