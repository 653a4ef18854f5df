#include <malloc.h>

#include <exception>
#include <string>

#include "base/error.h"
#include "base/memory.h"
#include "cli/command_line.h"
#include "cli/signals.h"
#include "cli/terminal.h"

int main(int argc, char** argv) {
  using thresher::ExitStatus;
  // Left alone, malloc raises this threshold and then keeps large freed blocks resident.
  mallopt(M_MMAP_THRESHOLD, static_cast<int>(thresher::kMiB));
  ExitStatus status = ExitStatus::kDone;
  try {
    thresher::handle_signals();
    status = thresher::run_command_line({argv + 1, argv + argc});
  } catch (const thresher::OutputClosed&) {
    thresher::end_progress();
  } catch (const std::exception& error) {
    thresher::print_message(std::string("thresher: ") + error.what());
    status = ExitStatus::kError;
  }
  return static_cast<int>(status);
}
