#pragma once

#include <functional>

namespace thresher {

// From here on, SIGINT, SIGTERM and SIGHUP remove unfinished outputs and end the process with an
// error. Call it before any thread starts.
void handle_signals();

// Has the next such signal call `stop` instead, on another thread. Pass nullptr to take that back.
void on_stop_signal(std::function<void()> stop);

}  // namespace thresher
