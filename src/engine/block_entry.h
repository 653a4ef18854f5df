#pragma once

#include <cstdint>
#include <string_view>

#include "engine/block.h"

namespace thresher {

struct BlockEntry {
  std::string_view key;
  uint64_t count;
  uint64_t payload_size;
  Origin origin;
};

// Takes the next entry from a page of the block with that origin.
inline BlockEntry read_block_entry(ByteReader& page, Origin block) {
  return {page.string(), page.varint(), page.varint(),
          Origin{page.varint() ^ static_cast<uint64_t>(block)}};
}

}  // namespace thresher
