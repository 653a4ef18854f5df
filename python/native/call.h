#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "engine/local_runner.h"

namespace thresher::python {

namespace nb = nanobind;

// Lets other Python threads run while it lives.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  ~WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* state_;
};

// A call from Python into a job. The job gets a thread of its own, and the calling thread stays
// behind to run signal handlers and whatever else needs Python. So Ctrl-C works, and a generator
// or a database cursor sees only the thread that made it.
class Call {
 public:
  // A light job is over sooner than a thread would start, so it runs on the calling one.
  explicit Call(bool light = false) : light_(light) {}

  // `resources` is a tuple of threads, memory and folder, as _resources.py makes it.
  RunOptions run_options(nb::handle resources) const;
  // For RunOptions::progress.
  std::function<void(std::string_view, double)> stop_check() const;

  // Needs the GIL, and releases it for `job`. Throws what a signal handler or a step threw, and
  // otherwise what the job did.
  void run(const std::function<void()>& job);
  // For any thread of the job: has the calling thread do `step`, with the GIL.
  void with_python(const std::function<void()>& step);
  // The same without waiting. Such steps keep their order, and are done before run() returns.
  void post(std::function<void()> step);

 private:
  using Step = std::function<void()>;

  std::exception_ptr serve();

  bool light_;
  std::atomic<bool> stopped_ = false;
  std::mutex asking_;  // One step at a time.
  std::mutex mutex_;
  std::condition_variable changed_;
  const Step* step_ = nullptr;
  std::deque<Step> posted_;
  bool done_ = false;
};

}  // namespace thresher::python
