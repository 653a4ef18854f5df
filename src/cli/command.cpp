#include "cli/command.h"

#include <algorithm>

namespace thresher {
namespace {

std::vector<CommandEntry>& registered() {
  static std::vector<CommandEntry> entries;
  return entries;
}

}  // namespace

Registration::Registration(const CommandEntry& entry) noexcept {
  registered().insert(std::ranges::upper_bound(registered(), entry.place, {}, &CommandEntry::place),
                      entry);
}

const std::vector<CommandEntry>& commands() { return registered(); }

}  // namespace thresher
