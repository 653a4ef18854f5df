#include "hadoop/block_transport.h"

#include <algorithm>

#include "engine/block_entry.h"
#include "hadoop/packing.h"

namespace thresher {
namespace {

struct Head {
  BlockOrder order;
  Origin origin;
  uint64_t entries;
  std::string first_key;
  std::string last_key;

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.order.stage, self.order.task, self.order.sequence, self.origin, self.entries,
            self.first_key, self.last_key);
  }
};

Block unpack_body(const Head& head, StreamReader& in) {
  return {unpack(in), unpack(in), head.origin, head.entries, head.first_key, head.last_key};
}

}  // namespace

void pack_block(BlockOrder order, const Block& block, Sink& out) {
  pack(view(archived(Head{order, block.origin, block.entries, block.first_key, block.last_key})),
       out);
  pack(view(block.keys), out);
  pack(view(block.payloads), out);
}

void unpack_blocks(StreamReader& in, LocalShuffle& shuffle) {
  while (!in.peek_some().empty()) {
    const auto head = unarchived<Head>(view(unpack(in)));
    shuffle.add(head.order, unpack_body(head, in));
  }
}

ShuffleWriter::ShuffleWriter(Gateway& gateway, uint64_t mapper, uint64_t reducers,
                             const std::vector<std::string>& boundaries)
    : gateway_(gateway), mapper_(mapper), reducers_(reducers), boundaries_(boundaries) {}

size_t ShuffleWriter::reducer_of(std::string_view key) const {
  return static_cast<size_t>(std::ranges::upper_bound(boundaries_, key, std::less()) -
                             boundaries_.begin());
}

// Hadoop sorts by these keys, and so puts each mapper's pieces together again.
template <class Write>
void ShuffleWriter::send_to(size_t reducer, Section section, Write write) {
  PieceSink pieces([&](std::string_view piece) {
    const uint64_t address = (uint64_t{reducer} << 32) | static_cast<uint64_t>(section);
    gateway_.emit(number_key(address) + number_key(mapper_) + number_key(pieces_sent_++), piece);
    bytes_sent_ += piece.size();
  });
  write(pieces);
  pieces.flush();
}

void ShuffleWriter::announce(std::string_view bytes) {
  for (size_t reducer = 0; reducer < reducers_; ++reducer) {
    send_to(reducer, Section::kAnnouncements, [&](Sink& out) { out.write(bytes); });
  }
}

void ShuffleWriter::send(BlockOrder order, const Block& block) {
  size_t reducer = reducer_of(block.first_key);
  const auto send_part = [&](const Block& part) {
    send_to(reducer, Section::kBlocks, [&](Sink& out) { pack_block(order, part, out); });
  };
  if (reducer == reducer_of(block.last_key)) {
    send_part(block);
    return;
  }
  BlockBuilder part(block.origin);
  ByteReader payloads(view(block.payloads));
  for (ByteReader pages(view(block.keys)); !pages.empty();) {
    for (ByteReader entries(pages.bytes(pages.fixed<PageHeader>().key_bytes)); !entries.empty();) {
      const BlockEntry entry = read_block_entry(entries, block.origin);
      if (reducer < boundaries_.size() && entry.key >= boundaries_[reducer]) {
        send_part(std::exchange(part, BlockBuilder(block.origin)).finish());
        reducer = reducer_of(entry.key);
      }
      part.payload().append(payloads.bytes(entry.payload_size));
      part.add(entry.key, entry.count, entry.origin);
    }
  }
  send_part(std::move(part).finish());
}

void ShuffleWriter::forward(StreamReader& in) {
  while (!in.peek_some().empty()) {
    const Bytes head_bytes = unpack(in);
    const auto head = unarchived<Head>(view(head_bytes));
    const size_t reducer = reducer_of(head.first_key);
    if (reducer != reducer_of(head.last_key)) {
      send(head.order, unpack_body(head, in));
      continue;
    }
    send_to(reducer, Section::kBlocks, [&](Sink& out) {
      pack(view(head_bytes), out);
      copy_packed(in, out);
      copy_packed(in, out);
    });
  }
}

}  // namespace thresher
