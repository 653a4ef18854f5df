#include "cli/declared_command.h"

#include <algorithm>

namespace thresher {
namespace {

const CommandEntry& entry_of(std::string_view name) {
  const auto entry = std::ranges::find(commands(), name, &CommandEntry::name);
  if (entry == commands().end()) {
    throw Error("there is no command '{}'; see 'thresher --help'", name);
  }
  return *entry;
}

}  // namespace

DeclaredCommand::DeclaredCommand(std::string_view name)
    : entry(entry_of(name)), command(entry.make()) {
  command->declare(flags);
  if (flags.presets().empty()) return;
  flags.group("Options");
  preset = &flags.add("--preset", "NAME", "A bundle of options; see below",
                      [](const std::string& /*name*/) {});
}

std::string DeclaredCommand::synopsis() const {
  std::string text;
  for (const Flag& flag : flags.all()) {
    if (is_operand(flag)) {
      text += flag.required ? usage_of(flag) + ' ' : '[' + usage_of(flag) + "] ";
    } else if (flag.required) {
      text += flag.names.substr(0, flag.names.find(',')) + ' ' + flag.value + ' ';
    }
  }
  return text + "[OPTIONS]";
}

std::vector<DeclaredCommand::Section> DeclaredCommand::sections() const {
  std::vector<Section> sections(1);
  for (const Flag& flag : flags.all()) {
    const std::string_view name = is_operand(flag) ? std::string_view() : flag.group;
    auto section = std::ranges::find(sections, name, &Section::name);
    if (section == sections.end()) section = sections.insert(section, {name, {}});
    section->flags.push_back(&flag);
  }
  return sections;
}

std::string usage_of(const Flag& flag) {
  if (is_operand(flag)) return flag.names + (flag.repeats ? "..." : "");
  std::string usage = flag.names;
  if (const size_t comma = usage.find(','); comma != std::string::npos) {
    usage.insert(comma + 1, " ");
  }
  return flag.value.empty() ? usage : usage + ' ' + flag.value;
}

}  // namespace thresher
