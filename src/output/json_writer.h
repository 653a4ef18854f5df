#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"

namespace thresher {

// Appends one JSON value without white space, and supplies its commas. The caller balances the
// brackets, and may drain `out` between calls.
class JsonWriter {
 public:
  explicit JsonWriter(Bytes& out) : out_(out) {}

  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& text(std::string_view value);
  JsonWriter& integer(uint64_t value);
  // In the fewest digits that read back as `value`; null if it is not finite.
  JsonWriter& real(double value);
  JsonWriter& boolean(bool value) { return encoded(value ? "true" : "false"); }
  // Takes a value that is JSON already.
  JsonWriter& encoded(std::string_view value);

 private:
  void begin_value() {
    if (needs_comma_) out_.push_back(',');
    needs_comma_ = true;
  }
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);

  Bytes& out_;
  bool needs_comma_ = false;
};

}  // namespace thresher
