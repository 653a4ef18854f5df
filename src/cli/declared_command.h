// A command with its table of flags, as the parser, the help, the manual pages and the completions
// all see it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace thresher {

struct DeclaredCommand {
  // Throws Error if there is no such command.
  explicit DeclaredCommand(std::string_view name);
  DeclaredCommand(const DeclaredCommand&) = delete;
  DeclaredCommand& operator=(const DeclaredCommand&) = delete;

  // "INPUT... [OPTIONS]".
  std::string synopsis() const;
  // The flags of one group, or with no name the operands.
  struct Section {
    std::string_view name;
    std::vector<const Flag*> flags;
  };
  // The operands first, and then the groups in the order in which they were opened.
  std::vector<Section> sections() const;

  const CommandEntry& entry;
  std::unique_ptr<Command> command;
  Flags flags;                   // Bound to `command`.
  const Flag* preset = nullptr;  // --preset, if the command has any.
};

inline bool is_operand(const Flag& flag) { return !flag.names.starts_with('-'); }
// "--output" of "-o,--output".
inline std::string long_name(const Flag& flag) {
  return flag.names.substr(flag.names.find(',') + 1);
}
// "-o, --output PATH", or "INPUT...".
std::string usage_of(const Flag& flag);

}  // namespace thresher
