// As it loads, Highway 1.0's shared library spends some milliseconds timing its clock, for a
// benchmark kit that thresher does not use. That is a third of a short command's time. The library
// calls this function by name, so the program's own definition takes its place.
#include <cstdint>

namespace hwy::platform {

// NOLINTNEXTLINE(*-identifier-naming, misc-use-internal-linkage): Highway names and calls it.
[[gnu::visibility("default")]] uint64_t TimerResolution() { return 1; }

}  // namespace hwy::platform
