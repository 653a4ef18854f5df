// How a program runs commands inside itself, as the Python package does. It gets their options,
// presets and checks, with records from its own memory and results back into it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/counters.h"
#include "base/file.h"
#include "input/source.h"

namespace thresher {

// While it lives, the jobs of this thread's commands use it.
class Host {
 public:
  Host() { active = this; }
  ~Host() { active = nullptr; }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  // nullptr in the thresher command.
  static Host* current() { return active; }

  Source* input = nullptr;                                 // If set, is read in place of INPUT.
  File* results = nullptr;                                 // Takes the place of standard output.
  std::function<void(std::string_view, double)> progress;  // As in RunOptions.

  // A job that finishes leaves these.
  std::string summary;
  Counters totals;

 private:
  static inline thread_local Host* active = nullptr;
};

}  // namespace thresher
