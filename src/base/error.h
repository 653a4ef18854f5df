#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace thresher {

// A failure that users can act on. Its message names the place, the cause and what to do.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}

  template <class First, class... Rest>
  Error(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : Error(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

// Bytes that do not hold what their format promises. Callers add the file's name.
class DamagedData : public Error {
 public:
  using Error::Error;
};

// An allocation would pass the memory ceiling. Never a reason to skip a record.
class MemoryExceeded : public Error {
 public:
  using Error::Error;
};

// The reader of a pipe has gone, so there is no one left to work for.
class OutputClosed : public Error {
 public:
  using Error::Error;
};

// Throws "PATH: cannot ACTION: " and the description of errno.
[[noreturn]] void throw_system_error(std::string_view action, std::string_view path);

}  // namespace thresher
