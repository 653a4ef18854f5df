// The state of `watch` in Redis, which docs/formats.md lays out. Every access is a Lua script that
// starts with one prelude: see redis_state.cpp for the names that it gives.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "live/redis.h"
#include "live/redis_keys.h"

namespace thresher {

// Not thread-safe.
class RedisState {
 public:
  RedisState(RedisUrl url, const RedisKeys& keys);

  Redis& redis() { return redis_; }

  // Creates the state if there is none. Throws Error if it is of another version; or, unless
  // `replace`, if one of its keys or of `published` holds what thresher did not write.
  void open(std::span<const std::string> published, bool replace);

  // `more_keys` are the script's table `more`.
  RedisReply run(std::string_view script, std::span<const std::string_view> arguments,
                 std::span<const std::string> more_keys = {});

  // Names one claim or one tick. It starts with a name of this object's own and a colon.
  std::string new_token();

 private:
  Redis redis_;
  std::vector<std::string> keys_;
  std::string owner_;
  uint64_t tokens_ = 0;
};

}  // namespace thresher
