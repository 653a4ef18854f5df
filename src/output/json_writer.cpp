#include "output/json_writer.h"

#include <array>
#include <charconv>
#include <cmath>

#include "output/decimals.h"
#include "output/escape.h"

namespace thresher {

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  out_.push_back(':');
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
  begin_value();
  put_json_string(out_, value);
  return *this;
}

JsonWriter& JsonWriter::integer(uint64_t value) {
  begin_value();
  put_decimal(out_, value);
  return *this;
}

JsonWriter& JsonWriter::real(double value) {
  if (!std::isfinite(value)) return encoded("null");
  std::array<char, 32> digits{};
  return encoded({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

JsonWriter& JsonWriter::encoded(std::string_view value) {
  begin_value();
  out_.append(value);
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  begin_value();
  out_.push_back(bracket);
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  out_.push_back(bracket);
  needs_comma_ = true;
  return *this;
}

}  // namespace thresher
