#include "base/error.h"

#include <cerrno>
#include <system_error>

namespace thresher {

void throw_system_error(std::string_view action, std::string_view path) {
  const int code = errno;
  const std::string message =
      fmt::format("{}: cannot {}: {}", path, action, std::generic_category().message(code));
  if (code == EPIPE) throw OutputClosed(message);
  throw Error(message);
}

}  // namespace thresher
