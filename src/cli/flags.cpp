#include "cli/flags.h"

#include "base/parse_number.h"

namespace thresher {

uint64_t parse_count(const std::string& text, uint64_t least, uint64_t most) {
  uint64_t number = 0;
  if (parse_number(text, number) && number >= least && number <= most) return number;
  throw Error("'{}' is not a whole number from {} to {}", text, least, most);
}

double parse_real(const std::string& text, double least, double most) {
  double number = 0;
  if (parse_number(text, number) && number >= least && number <= most) return number;
  throw Error("'{}' is not a number from {} to {}", text, least, most);
}

Flag& Flags::add(std::string names, std::string value, std::string help, Setter set) {
  return flags_.emplace_back(
      Flag{std::move(names), std::move(value), std::move(help), std::move(set), group_});
}

Flag& Flags::operand(std::string name, std::string help, std::string& target) {
  Flag& flag = text(std::move(name), "", std::move(help), target);
  flag.required = true;
  return flag;
}

Flag& Flags::operands(std::string name, std::string help, std::vector<std::string>& target) {
  Flag& flag = add(std::move(name), "", std::move(help),
                   [&target](const std::string& typed) { target.push_back(typed); });
  flag.required = flag.repeats = true;
  return flag;
}

void Flags::toggle(std::string names, std::string help, bool& target) {
  add(std::move(names), "", std::move(help),
      [&target](const std::string& /*typed*/) { target = true; });
}

void Flags::preset(std::string name, std::string expansion) {
  presets_.push_back({std::move(name), std::move(expansion)});
}

}  // namespace thresher
