#include "cli/help.h"

#include <algorithm>
#include <utility>

#include "base/take_until.h"

namespace thresher {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kHelpColumn = 28;

// "  term   description", wrapped.
std::string item(std::string_view term, std::string_view description, size_t column = kHelpColumn) {
  std::string text;
  std::string line = fmt::format("  {} ", term);
  if (line.size() >= column) text = std::exchange(line, "").substr(0, term.size() + 2) + '\n';
  while (!description.empty()) {
    size_t size = description.size();
    if (column + size > kWidth) size = std::min(size, description.rfind(' ', kWidth - column));
    text += fmt::format("{:{}}{}\n", std::exchange(line, ""), column, description.substr(0, size));
    description.remove_prefix(std::min(size + 1, description.size()));
  }
  return text;
}

std::string usage_of(const Flag& flag) {
  if (is_operand(flag)) return flag.names + (flag.repeats ? "..." : "");
  std::string usage = flag.names;
  if (const size_t comma = usage.find(','); comma != std::string::npos)
    usage.insert(comma + 1, " ");
  return flag.value.empty() ? usage : usage + ' ' + flag.value;
}

}  // namespace

std::string program_help() {
  std::string text =
      "thresher mines text and orders by counting.\n\n"
      "Usage: thresher COMMAND [OPTIONS]\n\nCommands:\n";
  for (const CommandEntry& command : commands()) text += item(command.name, command.summary, 13);
  return text + "\nFor a command's options and examples: thresher COMMAND --help\n";
}

std::string command_help(const CommandEntry& command, const Flags& flags) {
  std::string text = fmt::format("{}.\n\nUsage: thresher {}", command.summary, command.name);
  std::string operands;
  std::vector<std::string_view> groups;
  for (const Flag& flag : flags.all()) {
    if (is_operand(flag)) {
      text += flag.required ? ' ' + usage_of(flag) : " [" + usage_of(flag) + ']';
      operands += item(usage_of(flag), flag.help);
    } else if (std::ranges::find(groups, flag.group) == groups.end()) {
      groups.emplace_back(flag.group);
    }
  }
  text += " [OPTIONS]\n" + operands + "\nExamples:\n";
  for (std::string_view lines = command.examples; !lines.empty();) {
    text += fmt::format("  {}\n", take_until(lines, '\n'));
  }
  for (const std::string_view group : groups) {
    text += fmt::format("\n{}:\n", group);
    for (const Flag& flag : flags.all()) {
      if (flag.group == group && !is_operand(flag)) text += item(usage_of(flag), flag.help);
    }
  }
  if (!flags.presets().empty()) text += "\nPresets (options beside one win):\n";
  for (const Preset& preset : flags.presets()) {
    text += item("--preset " + preset.name, preset.expansion);
  }
  return text;
}

}  // namespace thresher
