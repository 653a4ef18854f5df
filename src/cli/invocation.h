#pragma once

#include <string>
#include <vector>

namespace thresher {

// How a command was started: what a Hadoop task needs to start it the same way.
struct Invocation {
  std::vector<std::string> words;       // From the command's name on.
  std::vector<std::string> files_read;  // Those that its flags name.
  bool on_terminal = false;             // Its standard output is one.

  template <class Self, class Archive>
  static void members(Self& self, Archive& archive) {
    archive(self.words, self.files_read, self.on_terminal);
  }
};

}  // namespace thresher
