#include "call.h"

#include <cxxabi.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/units.h"
#include "objects.h"

namespace thresher::python {
namespace {

constexpr std::chrono::milliseconds kSignalCheck{50};

// Ends a job whose caller has an exception of its own to raise.
struct Stopped : std::exception {};

// An interpreter that is shutting down ends a daemon thread by unwinding it, which would abort the
// process here. The thread waits for the exit instead.
[[noreturn]] void await_exit() {
  while (true) pause();
}

// Python's handlers interrupt system calls. Threads that this one starts inherit the mask.
void leave_signals_to_python() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (const abi::__forced_unwind&) {
    await_exit();
  }
}

RunOptions Call::run_options(nb::handle resources) const {
  RunOptions options{.threads = light_ ? 1 : nb::cast<size_t>(resources[0]),
                     .temp_dir = std::string(bytes_in(resources[2])),
                     .progress = stop_check()};
  if (const std::string_view memory = bytes_in(resources[1]); !memory.empty()) {
    options.memory = std::max<uint64_t>(parse_size(memory), 1);
  } else if (light_) {
    options.memory = kGiB;  // Asking the system what is free would take longer than the job.
  }
  return options;
}

std::function<void(std::string_view, double)> Call::stop_check() const {
  return [this](std::string_view /*stage*/, double /*fraction*/) {
    if (stopped_) throw Stopped();
  };
}

void Call::run(const std::function<void()>& job) {
  if (light_) {
    const WithoutGil released;
    job();
    return;
  }
  done_ = false;
  std::exception_ptr failure;
  std::thread thread([&] {
    leave_signals_to_python();
    try {
      job();
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    done_ = true;
    changed_.notify_all();
  });
  const std::exception_ptr interruption = serve();
  thread.join();
  if (interruption || failure) std::rethrow_exception(interruption ? interruption : failure);
}

std::exception_ptr Call::serve() {
  std::exception_ptr interruption;
  while (true) {
    const Step* step = nullptr;
    Step posted;
    {
      const WithoutGil released;
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, kSignalCheck,
                        [this] { return done_ || step_ != nullptr || !posted_.empty(); });
      if (done_ && posted_.empty()) return interruption;
      step = step_;
      if (step == nullptr && !posted_.empty()) {
        posted = std::move(posted_.front());
        posted_.pop_front();
      }
    }
    try {
      if (!stopped_ && PyErr_CheckSignals() != 0) throw nb::python_error();
      if (!stopped_ && step != nullptr) (*step)();
      if (!stopped_ && posted) posted();
    } catch (const abi::__forced_unwind&) {
      await_exit();
    } catch (...) {
      interruption = std::current_exception();
      stopped_ = true;
    }
    if (step == nullptr) continue;
    const std::scoped_lock lock(mutex_);
    step_ = nullptr;
    changed_.notify_all();
  }
}

void Call::post(std::function<void()> step) {
  if (light_) {
    with_python(step);
    return;
  }
  const std::scoped_lock lock(mutex_);
  posted_.push_back(std::move(step));
  changed_.notify_all();
}

void Call::with_python(const std::function<void()>& step) {
  if (light_) {
    const nb::gil_scoped_acquire held;
    step();
    return;
  }
  const std::scoped_lock asking(asking_);
  std::unique_lock lock(mutex_);
  step_ = &step;
  changed_.notify_all();
  changed_.wait(lock, [this] { return step_ == nullptr; });
  if (stopped_) throw Stopped();
}

}  // namespace thresher::python
