// A block is what one task has to say about many keys: entries in key order, each with a count and
// a payload of any bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/encoding.h"

namespace thresher {

// Where an entry came from; see Task::new_origin.
enum class Origin : uint64_t {};

// A number as a key that sorts as the number does, and back.
std::string number_key(uint64_t number);
inline std::string origin_key(Origin origin) { return number_key(static_cast<uint64_t>(origin)); }
inline uint64_t key_number(std::string_view key) {
  return big_endian(ByteReader(key).fixed<uint64_t>());
}

struct Block {
  // Pages, each a PageHeader and then entries: the key as a string, and as varints the count, the
  // payload's size, and the entry's origin exclusive-or the block's.
  Bytes keys;
  Bytes payloads;  // End to end.
  Origin origin{};
  uint64_t entries = 0;
  std::string first_key;
  std::string last_key;
};

// Lets a block be cut into key ranges without reading it all.
struct PageHeader {
  uint64_t payload_bytes;
  uint32_t key_bytes;
  uint32_t entries;
};

class BlockBuilder {
 public:
  explicit BlockBuilder(Origin origin) { block_.origin = origin; }

  // Append an entry's payload here, before adding the entry.
  Bytes& payload() { return block_.payloads; }
  // Keys must come in byte order. One may repeat.
  void add(std::string_view key, uint64_t count) { add(key, count, block_.origin); }
  void add(std::string_view key, uint64_t count, Origin origin);
  // For payloads that were all laid out in payload() beforehand.
  void add_sized(std::string_view key, uint64_t count, uint64_t payload_size) {
    add_entry(key, count, payload_size, block_.origin);
  }

  size_t size() const { return block_.keys.size() + block_.payloads.size(); }
  Block finish() &&;

 private:
  void add_entry(std::string_view key, uint64_t count, uint64_t payload_size, Origin origin);
  void end_page();

  Block block_;
  PageHeader page_{};
  size_t page_begin_ = 0;
  uint64_t payload_end_ = 0;
  size_t last_entry_ = 0;
};

}  // namespace thresher
