#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "cli/flags.h"
#include "cli/invocation.h"

namespace thresher {

enum class ExitStatus : uint8_t { kDone = 0, kNothingFound = 1, kError = 2 };

class Command {
 public:
  virtual ~Command() = default;
  // Binds flags to the command's own members.
  virtual void declare(Flags& flags) = 0;
  virtual ExitStatus run() = 0;

  Invocation invocation;  // Set before run().
};

struct CommandEntry {
  int place;  // In the list of commands.
  std::string_view name;
  std::string_view summary;
  std::string_view examples;  // Command lines, one a line.
  std::unique_ptr<Command> (*make)();
};

template <class Kind>
std::unique_ptr<Command> make_command() {
  return std::make_unique<Kind>();
}

// Each command's file holds one, as a constant.
struct Registration {
  explicit Registration(const CommandEntry& entry) noexcept;
};

// In order of place.
const std::vector<CommandEntry>& commands();

}  // namespace thresher
