#include "cli/signals.h"

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include "base/output_file.h"
#include "cli/command.h"
#include "cli/terminal.h"

namespace thresher {
namespace {

std::mutex stop_mutex;
std::function<void()> stop_action;

[[noreturn]] void await_signals(sigset_t signals) {
  while (true) {
    int signal = 0;
    sigwait(&signals, &signal);
    const std::scoped_lock lock(stop_mutex);
    if (!stop_action) break;
    std::exchange(stop_action, nullptr)();
  }
  OutputFiles::abandon_all();
  print_message("thresher: interrupted");
  std::_Exit(static_cast<int>(ExitStatus::kError));
}

}  // namespace

void handle_signals() {
  // A closed pipe and a file size limit then come back from write() as errors.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // It is ignored under nohup.
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(await_signals, signals).detach();
}

void on_stop_signal(std::function<void()> stop) {
  const std::scoped_lock lock(stop_mutex);
  stop_action = std::move(stop);
}

}  // namespace thresher
