#pragma once

#include <string>

namespace thresher {

// Where the orders wait, and where their counts are kept.
struct RedisKeys {
  std::string queue = "orders";
  std::string prefix;  // Empty: "thresher:QUEUE:".

  std::string own(const std::string& name) const {
    return (prefix.empty() ? "thresher:" + queue + ':' : prefix) + name;
  }
};

}  // namespace thresher
