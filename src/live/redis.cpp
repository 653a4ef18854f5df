#include "live/redis.h"

#include <hiredis/hiredis.h>
#include <sys/time.h>

#include <algorithm>
#include <array>

namespace thresher {
namespace {

constexpr timeval kConnectTimeout = {3, 0};
constexpr timeval kReplyTimeout = {10, 0};

// The last is from our scripts.
constexpr auto kPassingErrors = std::to_array<std::string_view>(
    {"LOADING", "BUSY ", "READONLY", "MASTERDOWN", "TRYAGAIN", "CLUSTERDOWN", "OOM ", "MISCONF",
     "NOREPLICAS", "ERR max number of clients", "NOSTATE"});

std::string_view error_of(const redisReply& reply) {
  return reply.type == REDIS_REPLY_ERROR ? std::string_view(reply.str, reply.len) : "";
}

// Before Redis 7, an error inside a script comes wrapped in a sentence.
bool may_pass(std::string_view error) {
  if (const size_t inner = error.find(": -"); error.starts_with("ERR Error running script")) {
    error.remove_prefix(inner == std::string_view::npos ? 0 : inner + 3);
  }
  return std::ranges::any_of(kPassingErrors, [&](auto start) { return error.starts_with(start); });
}

}  // namespace

bool RedisReply::is_nil() const { return reply_->type == REDIS_REPLY_NIL; }
bool RedisReply::is_integer() const { return reply_->type == REDIS_REPLY_INTEGER; }
int64_t RedisReply::integer() const { return reply_->integer; }
std::string_view RedisReply::text() const { return {reply_->str, reply_->len}; }
size_t RedisReply::size() const { return reply_->elements; }

RedisReply RedisReply::operator[](size_t index) const {
  if (index >= size()) throw Error("a reply from Redis is too short");
  return RedisReply({reply_, reply_->element[index]});
}

Redis::Redis(RedisUrl url) : url_(std::move(url)) {}

Redis::~Redis() { disconnect(); }

void Redis::disconnect() { redisFree(std::exchange(context_, nullptr)); }

void Redis::connect() {
  if (context_ != nullptr) return;
  context_ = url_.socket.empty()
                 ? redisConnectWithTimeout(url_.host.c_str(), url_.port, kConnectTimeout)
                 : redisConnectUnixWithTimeout(url_.socket.c_str(), kConnectTimeout);
  if (context_ == nullptr) throw std::bad_alloc();
  try {
    if (context_->err != 0 || redisSetTimeout(context_, kReplyTimeout) != REDIS_OK) {
      throw RedisUnavailable("{}: cannot connect: {}", url_.name(), context_->errstr);
    }
    log_in();
  } catch (...) {
    disconnect();
    throw;
  }
  ++connections_;
}

void Redis::log_in() {
  if (!url_.password.empty() || !url_.user.empty()) {
    const RawReply reply = send(url_.user.empty() ? RedisWords{"AUTH", url_.password}
                                                  : RedisWords{"AUTH", url_.user, url_.password});
    // The server's own words may repeat the command.
    const std::string_view error = error_of(*reply);
    if (may_pass(error)) throw RedisUnavailable("{}: the server is not ready", url_.name());
    if (!error.empty()) {
      throw Error("{}: the server refused the user name or password; check the URL", url_.name());
    }
  }
  // Also shows that a password is needed, before a long command is cut off for the lack of one.
  const std::string database = std::to_string(url_.database);
  checked(send(url_.database == 0 ? RedisWords{"PING"} : RedisWords{"SELECT", database}));
}

Redis::RawReply Redis::send(std::span<const std::string_view> words) {
  std::vector<const char*> starts;
  std::vector<size_t> sizes;
  for (const std::string_view word : words) {
    starts.push_back(word.empty() ? "" : word.data());
    sizes.push_back(word.size());
  }
  auto* const reply = static_cast<redisReply*>(
      redisCommandArgv(context_, static_cast<int>(words.size()), starts.data(), sizes.data()));
  if (reply != nullptr) return std::shared_ptr<redisReply>(reply, freeReplyObject);
  const bool timed_out = context_->err == REDIS_ERR_IO && errno == EAGAIN;
  const std::string cause = timed_out ? "no reply in 10 s" : context_->errstr;
  disconnect();
  throw RedisUnavailable("{}: the connection was lost: {}", url_.name(), cause);
}

RedisReply Redis::checked(RawReply reply) const {
  std::string_view error = error_of(*reply);
  if (error.empty()) return RedisReply(std::move(reply));
  error = error.substr(0, error.find(" script: "));
  if (may_pass(error)) throw RedisUnavailable("{}: {}", url_.name(), error);
  if (error.starts_with("NOAUTH")) {
    throw Error("{}: the server needs a password; put it in the URL, as :password@", url_.name());
  }
  constexpr std::string_view kOurs = "THRESHER ";
  throw Error("{}: {}", url_.name(), error.substr(error.starts_with(kOurs) ? kOurs.size() : 0));
}

RedisReply Redis::call(std::span<const std::string_view> words) {
  connect();
  return checked(send(words));
}

RedisReply Redis::run(std::string_view prelude, std::string_view body,
                      std::span<const std::string> keys,
                      std::span<const std::string_view> arguments) {
  std::string& digest = digests_[body.data()];
  const std::string key_count = std::to_string(keys.size());
  RedisWords words = {"EVALSHA", "", key_count};
  words.insert(words.end(), keys.begin(), keys.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  while (true) {
    if (digest.empty()) {
      digest = call(RedisWords{"SCRIPT", "LOAD", std::string(prelude).append(body)}).text();
    }
    words[1] = digest;
    connect();
    RawReply reply = send(words);
    if (error_of(*reply).starts_with("NOSCRIPT")) {
      digest.clear();
      continue;
    }
    // After a failover, the same address may lead to the new primary.
    if (error_of(*reply).starts_with("READONLY")) disconnect();
    return checked(std::move(reply));
  }
}

}  // namespace thresher
