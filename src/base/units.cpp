#include "base/units.h"

#include <cctype>
#include <charconv>
#include <cmath>

#include "base/error.h"

namespace thresher {
namespace {

constexpr std::string_view kUnits = "BKMGT";

}  // namespace

uint64_t parse_size(std::string_view text) {
  double number = -1;
  const char* const end = text.data() + text.size();
  std::string suffix;
  for (const char* next = std::from_chars(text.data(), end, number).ptr; next != end; ++next) {
    if (*next != ' ') suffix += static_cast<char>(std::toupper(static_cast<unsigned char>(*next)));
  }
  if (suffix.empty()) suffix = "B";
  const size_t unit = kUnits.find(suffix[0]);
  const std::string rest = suffix.substr(1);
  if (unit != std::string_view::npos && (rest.empty() || rest == "B" || rest == "IB")) {
    const double bytes = std::ldexp(number, static_cast<int>(10 * unit));
    if (bytes >= 0 && bytes < 0x1p60) return static_cast<uint64_t>(bytes);
  }
  throw Error("'{}' is not a size; write one such as 256M or 2G", text);
}

std::string format_size(uint64_t bytes) {
  size_t unit = 0;
  auto number = static_cast<double>(bytes);
  for (; number >= 1024 && unit + 1 < kUnits.size(); ++unit) number /= 1024;
  const double steps = number < 10 ? 10 : 1;
  return fmt::format("{}{}", std::ceil(number * steps) / steps, kUnits[unit]);
}

std::string format_count(uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

std::string format_count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace thresher
