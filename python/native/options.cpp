#include "options.h"

#include <algorithm>

namespace thresher::python {
namespace {

const Flag& flag_named(const Flags& flags, std::string_view name) {
  for (const Flag& flag : flags.all()) {
    const std::string_view names = flag.names;
    const size_t comma = names.find(',');
    if (names.substr(0, comma) == name || names.substr(comma + 1) == name) return flag;
  }
  std::string keyword(name.substr(name.find_first_not_of('-')));
  std::ranges::replace(keyword, '-', '_');
  throw nb::type_error(fmt::format("unexpected keyword argument '{}'", keyword).c_str());
}

}  // namespace

void set_flags(const Flags& flags, nb::handle options) {
  for (const nb::handle option : options) {
    const std::string_view name = bytes_in(option[0]);
    try {
      flag_named(flags, name).set(std::string(bytes_in(option[1])));
    } catch (const Error& error) {
      throw Error("{}: {}", name, error.what());
    }
  }
}

std::vector<std::string> to_arguments(const Flags& flags, nb::handle options) {
  std::vector<std::string> arguments;
  for (const nb::handle option : options) {
    const std::string name(bytes_in(option[0]));
    const std::string value(bytes_in(option[1]));
    const bool is_preset = name == "--preset" && !flags.presets().empty();
    if (is_preset || !flag_named(flags, name).value.empty()) {
      arguments.insert(arguments.end(), {name, value});
    } else if (value == "yes") {
      arguments.push_back(name);
    } else if (value != "no") {
      throw Error("{}: '{}' is neither True nor False", name, value);
    }
  }
  return arguments;
}

}  // namespace thresher::python
