#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory.h"

namespace thresher {

struct AvroType {
  enum class Kind : uint8_t {
    kNull,
    kBoolean,
    kLong,  // And int, which is written alike.
    kFloat,
    kDouble,
    kBytes,
    kString,
    kFixed,
    kEnum,
    kArray,
    kMap,
    kUnion,
    kRecord,
  };
  // What bytes stand for.
  enum class Logical : uint8_t { kText, kDecimal, kUuid };

  Kind kind = Kind::kNull;
  Logical logical = Logical::kText;
  bool takes_no_bytes = false;
  uint64_t size = 0;               // Of a fixed.
  uint64_t scale = 0;              // Of a decimal.
  std::vector<uint32_t> children;  // Fields, branches, or the one type of the items.
  std::vector<std::string> names;  // Of fields or symbols.
};

// Types refer to each other by position, because a record may hold itself.
class AvroSchema {
 public:
  // Throws Malformed.
  explicit AvroSchema(std::string_view json);

  const AvroType& root() const { return types_[root_]; }
  const AvroType& operator[](uint32_t position) const { return types_[position]; }

 private:
  MemoryCharge charge_;
  std::vector<AvroType> types_;
  uint32_t root_ = 0;
};

// The text of a decimal or UUID. Throws DamagedData if `bytes` cannot be one.
std::string logical_text(const AvroType& type, std::string_view bytes);

}  // namespace thresher
