#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "engine/block.h"

namespace thresher {

// One block's entry for a key.
struct Part {
  Origin origin;
  uint64_t count;
  uint64_t payload_size;
  uint64_t payload_offset;  // This and `piece` are the slice's own business.
  uint32_t piece;
};

struct Group {
  std::string_view key;
  uint64_t count;               // The sum of the parts' counts.
  std::span<const Part> parts;  // In the order they were emitted: by stage, then by task.
};

// All entries of a shuffle within one range of keys.
class Slice {
 public:
  virtual ~Slice() = default;

  // In byte order of their keys.
  virtual std::span<const Group> groups() const = 0;
  // Valid until the next call: one key's payloads need not fit in memory together.
  virtual std::string_view payload(const Part& part) = 0;
};

}  // namespace thresher
