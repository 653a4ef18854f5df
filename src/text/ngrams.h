#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "text/vocabulary.h"

namespace thresher {

struct NgramRange {
  uint32_t least = 1;
  uint32_t most = 1;

  bool operator==(const NgramRange&) const = default;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.least, self.most);
  }
};

// Makes terms of neighbouring terms, joined by spaces. Not thread-safe.
class NgramJoiner {
 public:
  explicit NgramJoiner(NgramRange range) : range_(range) {}

  // Begins a text that no n-gram may reach into from before.
  void start() { recent_.clear(); }
  // The n-grams that end among `terms`, the text's next ones. Valid until the next call.
  std::span<const TermId> add(std::span<const TermId> terms, Vocabulary& vocabulary) {
    return range_.most == 1 ? terms : join(terms, vocabulary);
  }

 private:
  std::span<const TermId> join(std::span<const TermId> terms, Vocabulary& vocabulary);

  NgramRange range_;
  Buffer<TermId> recent_;
  Bytes text_;               // The recent terms, each followed by a space.
  Buffer<uint32_t> begins_;  // Of each in text_, and its end.
  Buffer<ByteRange> ranges_;
  Buffer<TermId> ngrams_;
};

}  // namespace thresher
