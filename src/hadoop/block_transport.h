// Blocks between tasks. One travels as three packed strings: a head, its keys and its payloads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/block_store.h"
#include "hadoop/gateway.h"

namespace thresher {

void pack_block(BlockOrder order, const Block& block, Sink& out);
// Adds all the blocks that are left in `in`.
void unpack_blocks(StreamReader& in, LocalShuffle& shuffle);

// A mapper's side of Hadoop's shuffle. Each reducer pulls one stream: what all mappers announced,
// and then their blocks for its range of keys. Not thread-safe.
class ShuffleWriter {
 public:
  // `boundaries` are as KeySample gives them, and must outlive the writer.
  ShuffleWriter(Gateway& gateway, uint64_t mapper, uint64_t reducers,
                const std::vector<std::string>& boundaries);

  void announce(std::string_view bytes);
  void send(BlockOrder order, const Block& block);
  // Sends all the packed blocks that are left in `in`.
  void forward(StreamReader& in);

  uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  enum class Section : uint8_t { kAnnouncements, kBlocks };

  size_t reducer_of(std::string_view key) const;
  template <class Write>
  void send_to(size_t reducer, Section section, Write write);

  Gateway& gateway_;
  uint64_t mapper_;
  uint64_t reducers_;
  const std::vector<std::string>& boundaries_;
  uint64_t pieces_sent_ = 0;
  uint64_t bytes_sent_ = 0;
};

}  // namespace thresher
