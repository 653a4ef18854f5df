#pragma once

#include <utility>

#include "engine/stage.h"
#include "text/inverter.h"

namespace thresher {

// Emits an entry for each term of `counts` that `write_payload(rank, payload)` returns true for.
// Its count is the term's number of documents. Payloads that repeat long ids can be many times the
// batch, so it emits as many blocks as it takes.
template <class WritePayload>
void emit_terms(const InvertedBatch& counts, Task& task, Shuffle& shuffle,
                WritePayload write_payload) {
  const Origin origin = task.new_origin();
  const size_t limit = task.memory_share() / 4;
  BlockBuilder block(origin);
  for (size_t rank = 0; rank < counts.terms.size(); ++rank) {
    if (!write_payload(rank, block.payload())) continue;
    block.add(counts.terms[rank], counts.postings_of(rank).size());
    if (block.size() > limit)
      task.emit(shuffle, std::exchange(block, BlockBuilder(origin)).finish());
  }
  task.emit(shuffle, std::move(block).finish());
}

}  // namespace thresher
