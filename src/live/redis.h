// A blocking connection to Redis. The process must ignore SIGPIPE.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "live/redis_url.h"

struct redisContext;  // NOLINT(readability-identifier-naming): named by hiredis.
struct redisReply;    // NOLINT(readability-identifier-naming)

namespace thresher {

// A failure that may pass: the server is down, loading, busy, read-only or full. The command that
// met it may or may not have been carried out.
class RedisUnavailable : public Error {
 public:
  using Error::Error;
};

class RedisReply {
 public:
  explicit RedisReply(std::shared_ptr<const redisReply> reply) : reply_(std::move(reply)) {}

  bool is_nil() const;
  bool is_integer() const;
  int64_t integer() const;
  std::string_view text() const;
  // Of an array.
  size_t size() const;
  RedisReply operator[](size_t index) const;

 private:
  std::shared_ptr<const redisReply> reply_;
};

using RedisWords = std::vector<std::string_view>;

// Connects when first used, and again after a failure. It never repeats a command by itself. An
// error reply is thrown, as RedisUnavailable or else Error. Not thread-safe.
class Redis {
 public:
  explicit Redis(RedisUrl url);
  ~Redis();
  Redis(const Redis&) = delete;
  Redis& operator=(const Redis&) = delete;

  const RedisUrl& url() const { return url_; }
  void connect();
  // The number of connections made so far. What was read over an earlier one may have been undone
  // by a restart.
  uint64_t connections() const { return connections_; }

  RedisReply call(std::span<const std::string_view> words);
  // Runs the script that `prelude` and `body` make. The body is a constant, known by its address.
  RedisReply run(std::string_view prelude, std::string_view body, std::span<const std::string> keys,
                 std::span<const std::string_view> arguments);

 private:
  using RawReply = std::shared_ptr<const redisReply>;

  RawReply send(std::span<const std::string_view> words);
  RedisReply checked(RawReply reply) const;
  void log_in();
  void disconnect();

  RedisUrl url_;
  redisContext* context_ = nullptr;
  uint64_t connections_ = 0;
  std::map<const char*, std::string> digests_;  // Of the scripts loaded.
};

}  // namespace thresher
