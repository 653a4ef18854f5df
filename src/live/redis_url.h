#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace thresher {

struct RedisUrl {
  std::string host;
  uint16_t port = 6379;
  std::string socket;  // If set, instead of host and port.
  std::string user;
  std::string password;
  uint32_t database = 0;

  // Reads redis://[[user]:password@]host[:port][/db] or unix://[[user]:password@]PATH[?db=N].
  // Throws an Error that quotes none of `text`.
  static RedisUrl parse(std::string_view text);

  // For messages: without the user and password.
  std::string name() const;
};

}  // namespace thresher
