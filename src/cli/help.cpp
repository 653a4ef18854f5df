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

}  // namespace

std::string program_help() {
  std::string text =
      "thresher mines text and orders by counting.\n\n"
      "Usage: thresher COMMAND [OPTIONS]\n\nCommands:\n";
  for (const CommandEntry& command : commands()) text += item(command.name, command.summary, 13);
  return text + "\nFor a command's options and examples: thresher COMMAND --help\n";
}

std::string command_help(const DeclaredCommand& command) {
  const CommandEntry& entry = command.entry;
  std::string text =
      fmt::format("{}.\n\nUsage: thresher {} {}\n", entry.summary, entry.name, command.synopsis());
  for (const auto& [name, flags] : command.sections()) {
    if (!name.empty()) text += fmt::format("\n{}:\n", name);
    for (const Flag* const flag : flags) text += item(usage_of(*flag), flag->help);
    if (!name.empty()) continue;
    text += "\nExamples:\n";
    for (std::string_view lines = entry.examples; !lines.empty();) {
      text += fmt::format("  {}\n", take_until(lines, '\n'));
    }
  }
  if (command.preset != nullptr) text += "\nPresets (options beside one win):\n";
  for (const Preset& preset : command.flags.presets()) {
    text += item("--preset " + preset.name, preset.expansion);
  }
  return text;
}

}  // namespace thresher
